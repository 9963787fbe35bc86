#include "support/platform.h"

#ifdef _WIN32

#include "support/platform_windows.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum {
    MAX_NAME_ATTEMPTS = 100,
    TEMPORARY_NAME_SIZE = 64
};

struct temporary_file {
    temporary_file *previous, *next;
    wchar_t *path;
};

/* A ring, and global because the handler of Ctrl-C reads it. */
static temporary_file temporaries = {.previous = &temporaries, .next = &temporaries};
static SRWLOCK temporaries_lock = SRWLOCK_INIT;

void remove_all_temporaries(void) {
    AcquireSRWLockExclusive(&temporaries_lock);
    for (temporary_file *file = temporaries.next; file != &temporaries; file = file->next) {
        DeleteFileW(file->path);
    }
}

static wchar_t *fresh_path_beside(const char *target) {
    static atomic_uint serial;
    size_t size = strlen(target) + TEMPORARY_NAME_SIZE;
    char *path = malloc(size);
    if (!path) {
        return NULL;
    }
    snprintf(path, size, "%.*s.plinth-%lu-%u.tmp", (int)(platform_file_name(target) - target),
             target, GetCurrentProcessId(), serial++);
    wchar_t *wide = to_system_path(path);
    free(path);
    return wide;
}

/* Creates a file that can be deleted while it is open. NULL if it can't. */
static HANDLE create_beside(const char *target, DWORD flags, wchar_t **path) {
    for (int tries = 0; tries < MAX_NAME_ATTEMPTS; tries++) {
        *path = fresh_path_beside(target);
        if (!*path) {
            return NULL;
        }
        HANDLE file = CreateFileW(*path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_DELETE, NULL,
                                  CREATE_NEW, flags, NULL);
        if (succeeded(file != INVALID_HANDLE_VALUE)) {
            return file;
        }
        free(*path);
        *path = NULL;
        if (errno != EEXIST) {
            break;
        }
    }
    return NULL;
}

/* Takes over `file`, even if it fails. */
static FILE *stream_of(HANDLE file) {
    int descriptor = _open_osfhandle((intptr_t)file, _O_RDWR | _O_BINARY);
    if (descriptor < 0) {
        CloseHandle(file);
        return NULL;
    }
    FILE *stream = _fdopen(descriptor, "w+b");
    if (!stream) {
        _close(descriptor);
    }
    return stream;
}

FILE *platform_create_temporary(const char *target, temporary_file **file) {
    temporary_file *created = malloc(sizeof *created);
    if (!created) {
        return NULL;
    }
    AcquireSRWLockExclusive(&temporaries_lock);
    HANDLE handle = create_beside(target, FILE_ATTRIBUTE_NORMAL, &created->path);
    if (handle) {
        created->previous = &temporaries;
        created->next = temporaries.next;
        temporaries.next = created->next->previous = created;
    }
    ReleaseSRWLockExclusive(&temporaries_lock);
    if (!handle) {
        free(created);
        return NULL;
    }
    FILE *stream = stream_of(handle);
    if (!stream) {
        platform_remove_temporary(created);
        return NULL;
    }
    *file = created;
    return stream;
}

static void forget_temporary(temporary_file *file) {
    AcquireSRWLockExclusive(&temporaries_lock);
    file->previous->next = file->next;
    file->next->previous = file->previous;
    ReleaseSRWLockExclusive(&temporaries_lock);
    free(file->path);
    free(file);
}

bool platform_keep_temporary(temporary_file *file, const char *target) {
    wchar_t *wide = to_system_path(target);
    bool is_moved = wide && succeeded(MoveFileExW(file->path, wide, MOVEFILE_REPLACE_EXISTING));
    free(wide);
    if (is_moved) {
        forget_temporary(file);
    }
    return is_moved;
}

void platform_remove_temporary(temporary_file *file) {
    DeleteFileW(file->path);
    forget_temporary(file);
}

/* There is no open_memstream. A file with these flags stays in the cache, and goes when closed. */
FILE *platform_open_memory_stream(memory_stream *memory) {
    wchar_t wide_folder[MAX_PATH + 2];
    char *folder = GetTempPathW(MAX_PATH + 2, wide_folder) > 0 ? to_utf8(wide_folder) : NULL;
    wchar_t *path = NULL;
    DWORD flags = FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE;
    HANDLE file = folder ? create_beside(folder, flags, &path) : NULL;
    free(path);
    free(folder);
    *memory = (memory_stream){.stream = file ? stream_of(file) : NULL};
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
