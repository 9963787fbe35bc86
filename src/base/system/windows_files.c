/* Opening, reading and asking about files on Windows. */
#include "base/system/system.h"

#ifdef PL_SYSTEM_WINDOWS

#include "base/system/windows_paths.h"
#include "base/table.h"

#include <windows.h>

/* FormatMessage would answer in the user's language. */
static const char *describe_open_failure(DWORD code) {
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_DIRECTORY: return PL_NO_SUCH_FILE;
    case ERROR_ACCESS_DENIED: return "permission to read it is denied";
    case ERROR_SHARING_VIOLATION: return "another program has locked it";
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: return "its network share can't be reached";
    case ERROR_CANT_RESOLVE_FILENAME: return "its symbolic links form a loop";
    case ERROR_FILENAME_EXCED_RANGE: return PL_NAME_IS_TOO_LONG;
    case ERROR_TOO_MANY_OPEN_FILES: return "too many files are open";
    default: return "the system can't open it";
    }
}

/* Opens folders too, and leaves an exporter free to rewrite or replace the file. */
static HANDLE open_shared(const pl_wide_path *path, DWORD access, DWORD flags) {
    return CreateFileW(path->text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                       NULL, OPEN_EXISTING, flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static const char *measure_regular_file(HANDLE file, uint64_t *size) {
    FILE_STANDARD_INFO info;
    if (GetFileType(file) != FILE_TYPE_DISK ||
        !GetFileInformationByHandleEx(file, FileStandardInfo, &info, sizeof info)) {
        return "it is not a regular file";
    }
    *size = (uint64_t)info.EndOfFile.QuadPart;
    return info.Directory ? "it is a folder" : NULL;
}

const char *pl_system_open(const char *path, intptr_t *descriptor, uint64_t *size) {
    pl_wide_path wide;
    const char *failure = pl_widen_path(path, &wide);
    if (failure) {
        return failure;
    }
    /* Reads of a file that isn't overlapped take turns. */
    HANDLE file = open_shared(&wide, GENERIC_READ, FILE_FLAG_OVERLAPPED);
    if (file == INVALID_HANDLE_VALUE) {
        return describe_open_failure(GetLastError());
    }
    failure = measure_regular_file(file, size);
    if (failure) {
        CloseHandle(file);
        return failure;
    }
    *descriptor = (intptr_t)file;
    return NULL;
}

/* Returns how many bytes came. */
static DWORD read_some(HANDLE file, HANDLE done, uint64_t offset, void *buffer, size_t size) {
    OVERLAPPED request = {.hEvent = done};
    request.Offset = (DWORD)offset;
    request.OffsetHigh = (DWORD)(offset >> 32);
    bool started = ReadFile(file, buffer, (DWORD)PL_MIN(size, PL_LARGEST_READ), NULL, &request) ||
                   GetLastError() == ERROR_IO_PENDING;
    DWORD got = 0;
    return started && GetOverlappedResult(file, &request, &got, TRUE) ? got : 0;
}

bool pl_system_read(intptr_t descriptor, uint64_t offset, void *buffer, size_t size) {
    /* Waiting on the file itself could end when another thread's read does. */
    HANDLE done = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (!done) {
        return false;
    }
    size_t filled = 0;
    for (DWORD got = 1; filled < size && got > 0; filled += got) {
        got = read_some(pl_handle_of(descriptor), done, offset + filled, (char *)buffer + filled,
                        size - filled);
    }
    CloseHandle(done);
    return filled == size;
}

void pl_system_close(intptr_t descriptor) {
    CloseHandle(pl_handle_of(descriptor));
}

uint64_t pl_system_stamp(intptr_t descriptor) {
    BY_HANDLE_FILE_INFORMATION info;
    if (!GetFileInformationByHandle(pl_handle_of(descriptor), &info)) {
        return 0;
    }
    const DWORD facts[] = {info.dwVolumeSerialNumber,
                           info.nFileIndexHigh,
                           info.nFileIndexLow,
                           info.nFileSizeHigh,
                           info.nFileSizeLow,
                           info.ftLastWriteTime.dwHighDateTime,
                           info.ftLastWriteTime.dwLowDateTime};
    return pl_hash_span(0, (pl_span){(const char *)facts, sizeof facts});
}

/* INVALID_FILE_ATTRIBUTES, which has every bit, if they can't be known. */
static DWORD attributes_of(const char *path) {
    pl_wide_path wide;
    return pl_widen_path(path, &wide) ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(wide.text);
}

static bool is_free_of_links(const char *absolute) {
    pl_path path;
    bool is_free = pl_path_set(&path, pl_span_of(absolute));
    while (is_free && path.size > pl_path_root(pl_path_span(&path)).size) {
        is_free = !(attributes_of(path.text) & FILE_ATTRIBUTE_REPARSE_POINT) &&
                  pl_path_append(&path, pl_span_of(".."));
    }
    return is_free;
}

bool pl_system_resolve(const char *path, char *resolved) {
    pl_wide_path wide;
    HANDLE file = pl_widen_path(path, &wide) ? INVALID_HANDLE_VALUE : open_shared(&wide, 0, 0);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    /* The final path has no links, junctions or 8.3 names, and has each name's own capitals. */
    pl_wide_path final;
    DWORD length = GetFinalPathNameByHandleW(file, final.text, PL_PATH_CAPACITY, VOLUME_NAME_DOS);
    if (length == 0) { /* a volume without a drive letter */
        length = GetFinalPathNameByHandleW(file, final.text, PL_PATH_CAPACITY, VOLUME_NAME_GUID);
    }
    CloseHandle(file);
    if (length > 0) {
        return length < PL_PATH_CAPACITY && pl_narrow_path(&final, resolved);
    }
    /* Some drivers, such as those of RAM disks, can't give it. Nor can Wine, of a long path. */
    return pl_narrow_path(&wide, resolved) && is_free_of_links(resolved);
}

pl_file_kind pl_system_kind(const char *path) {
    DWORD attributes = attributes_of(path);
    if (attributes != INVALID_FILE_ATTRIBUTES) {
        return attributes & FILE_ATTRIBUTE_DIRECTORY ? PL_FILE_FOLDER : PL_FILE_REGULAR;
    }
    pl_wide_path device;
    if (!pl_widen_device(path, &device)) {
        return PL_FILE_MISSING;
    }
    return _wcsnicmp(device.text, L"\\\\.\\pipe\\", 9) == 0 ? PL_FILE_PIPE : PL_FILE_DEVICE;
}

bool pl_system_identify(const char *path, pl_file_identity *identity) {
    pl_wide_path wide;
    HANDLE file = pl_widen_path(path, &wide) ? INVALID_HANDLE_VALUE : open_shared(&wide, 0, 0);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    BY_HANDLE_FILE_INFORMATION info = {0};
    bool is_known = GetFileInformationByHandle(file, &info);
    *identity = (pl_file_identity){info.dwVolumeSerialNumber,
                                   (uint64_t)info.nFileIndexHigh << 32 | info.nFileIndexLow};
    CloseHandle(file);
    return is_known;
}

int pl_system_compare_paths(const char *first, const char *second) {
    pl_wide_path wide[2];
    return pl_widen_path(first, &wide[0]) || pl_widen_path(second, &wide[1])
               ? strcmp(first, second)
               : CompareStringOrdinal(wide[0].text, -1, wide[1].text, -1, TRUE) - CSTR_EQUAL;
}

static bool make_pattern(const char *folder, pl_wide_path *pattern) {
    if (pl_widen_path(folder, pattern)) {
        return false;
    }
    size_t length = wcslen(pattern->text);
    length -= pattern->text[length - 1] == L'\\';
    if (length + 3 > PL_PATH_CAPACITY) {
        return false;
    }
    wmemcpy(pattern->text + length, L"\\*", 3);
    return true;
}

bool pl_system_list(const char *folder, pl_entry_fn *visit, void *context) {
    pl_wide_path pattern;
    if (!make_pattern(folder, &pattern)) {
        return false;
    }
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileExW(pattern.text, FindExInfoBasic, &entry, FindExSearchNameMatch,
                                     NULL, FIND_FIRST_EX_LARGE_FETCH);
    if (search == INVALID_HANDLE_VALUE) {
        return false;
    }
    do {
        char name[3 * MAX_PATH];
        if (pl_narrow_text(entry.cFileName, name, sizeof name)) {
            DWORD kind = FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT;
            visit(context, name, (entry.dwFileAttributes & kind) == FILE_ATTRIBUTE_DIRECTORY);
        }
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

#endif
