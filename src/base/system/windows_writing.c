/* Creating, writing and replacing files on Windows. */
#include "base/system/system.h"

#ifdef PL_SYSTEM_WINDOWS

#include "base/system/windows_paths.h"

#include <windows.h>

static const char *write_failure_unless(bool has_succeeded) {
    switch (has_succeeded ? ERROR_SUCCESS : GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE: return "its folder doesn't exist";
    case ERROR_DIRECTORY: return "a part of its path is not a folder";
    case ERROR_INVALID_NAME: return "Windows doesn't allow its name";
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return PL_NAME_IS_TAKEN;
    case ERROR_ACCESS_DENIED: return "permission to write there is denied";
    case ERROR_SHARING_VIOLATION: return "another program has locked it";
    case ERROR_WRITE_PROTECT: return "the disk is read-only";
    case ERROR_DISK_FULL: return "the disk is full";
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA: return "the pipe's reader has gone";
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: return "its network share can't be reached";
    case ERROR_FILENAME_EXCED_RANGE: return PL_NAME_IS_TOO_LONG;
    default: return has_succeeded ? NULL : "the system can't write it";
    }
}

const char *pl_system_follow_links(const char *path, char *target) {
    pl_wide_path wide;
    const char *failure = pl_widen_path(path, &wide);
    if (failure) {
        return failure;
    }
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT) {
        return pl_system_resolve(path, target) ? NULL : "it is a link that leads nowhere";
    }
    size_t size = strlen(path) + 1;
    return size <= PL_PATH_CAPACITY && memcpy(target, path, size) ? NULL : PL_NAME_IS_TOO_LONG;
}

static const char *open_to_write(const pl_wide_path *path, DWORD sharing, DWORD disposition,
                                 intptr_t *descriptor) {
    *descriptor = (intptr_t)CreateFileW(path->text, GENERIC_WRITE, sharing, NULL, disposition,
                                        FILE_ATTRIBUTE_NORMAL, NULL);
    return write_failure_unless(*descriptor != PL_NO_DESCRIPTOR);
}

const char *pl_system_create(const char *path, const char *replaced, intptr_t *descriptor) {
    (void)replaced;
    pl_wide_path wide;
    const char *failure = pl_widen_path(path, &wide);
    return failure ? failure : open_to_write(&wide, FILE_SHARE_DELETE, CREATE_NEW, descriptor);
}

const char *pl_system_open_device(const char *path, intptr_t *descriptor) {
    pl_wide_path wide;
    return pl_widen_device(path, &wide)
               ? open_to_write(&wide, FILE_SHARE_READ | FILE_SHARE_WRITE, OPEN_EXISTING, descriptor)
               : "it is not a device";
}

const char *pl_system_write(intptr_t descriptor, const void *bytes, size_t size) {
    while (size > 0) {
        DWORD asked = (DWORD)PL_MIN(size, PL_LARGEST_READ);
        DWORD written = 0;
        if (!WriteFile(pl_handle_of(descriptor), bytes, asked, &written, NULL) || written == 0) {
            return write_failure_unless(false);
        }
        bytes = (const char *)bytes + written;
        size -= written;
    }
    return NULL;
}

const char *pl_system_close_written(intptr_t descriptor) {
    return write_failure_unless(CloseHandle(pl_handle_of(descriptor)));
}

const char *pl_system_rename(const char *from, const char *to) {
    pl_wide_path wide[2];
    const char *failure = pl_widen_path(from, &wide[0]);
    failure = failure ? failure : pl_widen_path(to, &wide[1]);
    return failure ? failure
                   : write_failure_unless(
                         MoveFileExW(wide[0].text, wide[1].text, MOVEFILE_REPLACE_EXISTING));
}

void pl_system_remove(const char *path) {
    pl_wide_path wide;
    if (!pl_widen_path(path, &wide)) {
        DeleteFileW(wide.text);
    }
}

/* The start of a path, such as \\server, can't be made and need not be: only the whole counts. */
const char *pl_system_make_folders(const char *path) {
    pl_wide_path wide;
    const char *failure = pl_widen_path(path, &wide);
    if (failure) {
        return failure;
    }
    for (wchar_t *end = wide.text; *end != L'\0';) {
        end += 1 + wcscspn(end + 1, L"\\");
        wchar_t next = *end;
        *end = L'\0';
        failure = write_failure_unless(CreateDirectoryW(wide.text, NULL));
        *end = next;
    }
    return pl_system_kind(path) == PL_FILE_FOLDER ? NULL : failure;
}

uint32_t pl_process_id(void) {
    return GetCurrentProcessId();
}

#endif
