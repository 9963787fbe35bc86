/* The process on Windows: its arguments, console, clock and streams, and how it ends. */
#include "support/platform.h"

#ifdef _WIN32

#include "base/system/windows_paths.h"
#include "support/temporaries.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <windows.h>

/* The console outlives the program, so its code page is put back. Zero without a console. */
static UINT former_code_page;

bool platform_narrow_arguments(int count, wchar_t **wide, char **narrow) {
    for (int i = 0; i < count; i++) {
        size_t capacity = 3 * wcslen(wide[i]) + 1;
        narrow[i] = malloc(capacity);
        /* Half of a surrogate pair becomes U+FFFD. */
        if (!narrow[i] ||
            !WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, narrow[i], (int)capacity, NULL, NULL)) {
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

/* Ctrl-C's handler interrupts no thread. */
void platform_defer_signals(bool is_on) {
    (void)is_on;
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

FILE *platform_open_to_read(const char *path) {
    pl_wide_path wide;
    errno = EINVAL;
    return pl_widen_device(path, &wide) || !pl_widen_path(path, &wide) ? _wfopen(wide.text, L"rb")
                                                                       : NULL;
}

FILE *platform_stream_of(intptr_t descriptor) {
    int number = _open_osfhandle(descriptor, _O_WRONLY | _O_BINARY);
    return number >= 0 ? _fdopen(number, "wb") : NULL;
}

/* There is no open_memstream. With "TD" a file stays in the cache, and goes when it is closed. */
FILE *platform_open_memory_stream(memory_stream *memory) {
    wchar_t folder[MAX_PATH + 2];
    wchar_t path[MAX_PATH];
    bool is_made =
        GetTempPathW(MAX_PATH + 2, folder) > 0 && GetTempFileNameW(folder, L"pli", 0, path) != 0;
    *memory = (memory_stream){.stream = is_made ? _wfopen(path, L"w+bTD") : NULL};
    return memory->stream;
}

void platform_close_memory_stream(memory_stream *memory) {
    if (!memory->stream) {
        return;
    }
    long size = ftell(memory->stream);
    memory->text = size >= 0 ? calloc((size_t)size + 1, 1) : NULL;
    if (memory->text && fseek(memory->stream, 0, SEEK_SET) == 0) {
        memory->size = fread(memory->text, 1, (size_t)size, memory->stream);
    }
    fclose(memory->stream);
    memory->stream = NULL;
}

#endif
