#include "support/platform.h"

#ifdef _WIN32

#include "support/platform_windows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum {
    LONGEST_PATH = 32768,
    LONGEST_PREFIX = 8
};

static bool is_device(const wchar_t *system_path) {
    return wcsncmp(system_path, L"\\\\.\\", 4) == 0;
}

/* The prefix \\?\ lifts the limit of 260 characters, from a path that is in its final form. */
static void add_prefix(wchar_t *full) {
    if (is_device(full) || wcsncmp(full, L"\\\\?\\", 4) == 0) {
        return;
    }
    bool is_shared = full[0] == L'\\';
    const wchar_t *prefix = is_shared ? L"\\\\?\\UNC\\" : L"\\\\?\\";
    const wchar_t *rest = is_shared ? full + 2 : full;
    wmemmove(full + wcslen(prefix), rest, wcslen(rest) + 1);
    wmemcpy(full, prefix, wcslen(prefix));
}

wchar_t *to_system_path(const char *path) {
    wchar_t *wide = to_wide(path);
    wchar_t *full = wide ? calloc(LONGEST_PREFIX + LONGEST_PATH, sizeof *full) : NULL;
    if (full && succeeded(GetFullPathNameW(wide, LONGEST_PATH, full, NULL) > 0)) {
        add_prefix(full);
    } else {
        free(full);
        full = NULL;
    }
    free(wide);
    return full;
}

/* A device counts as a file with FILE_ATTRIBUTE_DEVICE. Zero if nothing is there. */
static DWORD attributes_of(const char *path) {
    wchar_t *wide = to_system_path(path);
    DWORD attributes = 0;
    if (wide) {
        attributes = is_device(wide) ? FILE_ATTRIBUTE_DEVICE : GetFileAttributesW(wide);
    }
    free(wide);
    return attributes == INVALID_FILE_ATTRIBUTES ? 0 : attributes;
}

bool platform_is_folder(const char *path) {
    return attributes_of(path) & FILE_ATTRIBUTE_DIRECTORY;
}

bool platform_is_special(const char *path) {
    return attributes_of(path) & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_DEVICE);
}

bool platform_is_pipe(const char *path) {
    static const char prefix[] = "\\\\.\\pipe\\";
    return _strnicmp(path, prefix, sizeof prefix - 1) == 0;
}

FILE *platform_open(const char *path, bool for_writing) {
    wchar_t *wide = to_system_path(path);
    FILE *stream = wide ? _wfopen(wide, for_writing ? L"wb" : L"rb") : NULL;
    free(wide);
    return stream;
}

/* Opens a file or folder, through any links, only to ask about it. NULL if it can't. */
static HANDLE open_to_ask(const char *path) {
    wchar_t *wide = to_system_path(path);
    HANDLE file = INVALID_HANDLE_VALUE;
    if (wide && !is_device(wide)) {
        file = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                           OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
        succeeded(file != INVALID_HANDLE_VALUE);
    }
    free(wide);
    return file == INVALID_HANDLE_VALUE ? NULL : file;
}

bool platform_identify(const char *path, file_identity *identity) {
    HANDLE file = open_to_ask(path);
    if (!file) {
        return false;
    }
    BY_HANDLE_FILE_INFORMATION info = {0};
    bool is_known = succeeded(GetFileInformationByHandle(file, &info));
    *identity = (file_identity){info.dwVolumeSerialNumber,
                                (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow};
    CloseHandle(file);
    return is_known;
}

const char *platform_file_name(const char *path) {
    const char *name = path[0] != '\0' && path[1] == ':' ? path + 2 : path;
    for (const char *separator; (separator = strpbrk(name, "/\\")) != NULL;) {
        name = separator + 1;
    }
    return name;
}

int platform_compare_paths(const char *first, const char *second) {
    wchar_t *one = to_wide(first);
    wchar_t *other = to_wide(second);
    int order = one && other ? CompareStringOrdinal(one, -1, other, -1, TRUE) - CSTR_EQUAL
                             : strcmp(first, second);
    free(one);
    free(other);
    return order;
}

/* The start of a path, such as \\server, can't be made and need not be: only the whole counts. */
bool platform_make_folders(const char *path) {
    wchar_t *wide = to_system_path(path);
    for (size_t size = 0; wide && wide[size] != L'\0';) {
        size += 1 + wcscspn(wide + size + 1, L"\\");
        wchar_t next = wide[size];
        wide[size] = L'\0';
        succeeded(CreateDirectoryW(wide, NULL));
        wide[size] = next;
    }
    free(wide);
    return platform_is_folder(path);
}

char *platform_follow_links(const char *path) {
    if (!(attributes_of(path) & FILE_ATTRIBUTE_REPARSE_POINT)) {
        return _strdup(path);
    }
    HANDLE file = open_to_ask(path);
    if (!file) {
        return NULL;
    }
    wchar_t *wide = calloc(LONGEST_PATH, sizeof *wide);
    bool is_known =
        wide && succeeded(GetFinalPathNameByHandleW(file, wide, LONGEST_PATH, VOLUME_NAME_DOS) > 0);
    char *destination = is_known ? to_utf8(wide) : NULL;
    free(wide);
    CloseHandle(file);
    return destination;
}

bool platform_identify_folder_of(const char *path, file_identity *identity) {
    char *folder = _strdup(path);
    if (!folder) {
        return false;
    }
    folder[platform_file_name(path) - path] = '\0';
    bool is_known = platform_identify(folder[0] ? folder : ".", identity);
    free(folder);
    return is_known;
}

#endif
