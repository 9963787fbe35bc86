/* The process on Windows: its arguments, console and clock, and how it ends. */
#include "support/platform.h"

#ifdef _WIN32

#include "support/platform_windows.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <windows.h>

/* The console outlives the program, so its code page is put back. Zero without a console. */
static UINT former_code_page;

static int errno_of(DWORD code) {
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION: return EACCES;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_PARAMETER: return EINVAL;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_DISK_FULL: return ENOSPC;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION: return EILSEQ;
    default: return EIO;
    }
}

bool succeeded(bool result) {
    if (!result) {
        errno = errno_of(GetLastError());
    }
    return result;
}

wchar_t *to_wide(const char *text) {
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = succeeded(length > 0) ? calloc((size_t)length, sizeof *wide) : NULL;
    if (wide) {
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    }
    return wide;
}

char *to_utf8(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = succeeded(size > 0) ? malloc((size_t)size) : NULL;
    if (narrow) {
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    }
    return narrow;
}

bool platform_narrow_arguments(int count, wchar_t **wide, char **narrow) {
    for (int i = 0; i < count; i++) {
        narrow[i] = to_utf8(wide[i]);
        if (!narrow[i]) {
            return false;
        }
    }
    return true;
}

static void restore_console(void) {
    fflush(stdout);
    fflush(stderr);
    SetConsoleOutputCP(former_code_page);
}

/* Runs on a thread of its own. Answering FALSE lets Windows end the process. */
static BOOL WINAPI clean_up_and_end(DWORD event) {
    (void)event;
    remove_all_temporaries();
    SetConsoleOutputCP(former_code_page);
    return FALSE;
}

void platform_start(void) {
    /* What goes to a file or pipe has the same bytes as on other systems. */
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    if (platform_is_terminal(stdout) || platform_is_terminal(stderr)) {
        former_code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
        atexit(restore_console);
    }
    if (platform_is_terminal(stdout)) {
        /* Unbuffered, it would be written byte by byte, and a console needs whole characters. */
        setvbuf(stdout, NULL, _IOFBF, (size_t)1 << 20);
    }
    SetConsoleCtrlHandler(clean_up_and_end, TRUE);
    /* A model that names an empty card reader's drive must not bring up a dialog. */
    SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS);
}

double platform_seconds(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER ticks_per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_per_second);
    return (double)ticks.QuadPart / (double)ticks_per_second.QuadPart;
}

/* _isatty is true of NUL as well. */
bool platform_is_terminal(FILE *stream) {
    DWORD mode = 0;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime gives handles as integers */
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

#endif
