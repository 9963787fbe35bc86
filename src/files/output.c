/* Writes a file under a temporary name, and renames it once it is whole. */
#include "files/output.h"

#ifndef PL_SYSTEM_NONE

#include "base/table.h"

#include <stdio.h>

#define MAX_NAME_ATTEMPTS 1000

bool pl_output_is_in_place(const char *path) {
    pl_file_kind kind = pl_system_kind(path);
    return kind == PL_FILE_PIPE || kind == PL_FILE_DEVICE;
}

/* The target's hash keeps a process's many outputs apart without a counter that they share. */
const char *pl_output_create_temporary(const char *target, char *temporary, intptr_t *descriptor) {
    if (pl_system_kind(target) == PL_FILE_FOLDER) {
        return "it is a folder";
    }
    pl_span path = pl_span_of(target);
    uint32_t hash = (uint32_t)pl_hash_span(0, path);
    const char *failure = NULL;
    for (uint32_t attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        int size =
            snprintf(temporary, PL_PATH_CAPACITY, "%.*s.plinth-%u-%x.tmp",
                     (int)pl_path_folder(path).size, target, pl_process_id(), hash + attempt);
        failure = size < PL_PATH_CAPACITY ? pl_system_create(temporary, target, descriptor)
                                          : PL_NAME_IS_TOO_LONG;
        if (!failure || strcmp(failure, PL_NAME_IS_TAKEN) != 0) {
            break;
        }
    }
    return failure;
}

const char *pl_output_open(pl_output_file *file, const char *path) {
    const char *failure = NULL;
    file->temporary[0] = '\0';
    if (pl_output_is_in_place(path)) {
        failure = pl_system_open_device(path, &file->descriptor);
    } else {
        /* Renaming over a symbolic link would replace the link, not the file that it names. */
        failure = pl_system_follow_links(path, file->target);
        if (!failure) {
            failure = pl_output_create_temporary(file->target, file->temporary, &file->descriptor);
        }
    }
    file->is_open = !failure;
    return failure;
}

const char *pl_output_write(pl_output_file *file, const void *bytes, size_t size) {
    return pl_system_write(file->descriptor, bytes, size);
}

const char *pl_output_commit(pl_output_file *file) {
    const char *failure = pl_system_close_written(file->descriptor);
    file->is_open = false;
    if (file->temporary[0] != '\0') {
        failure = failure ? failure : pl_system_rename(file->temporary, file->target);
        if (failure) {
            pl_system_remove(file->temporary);
        }
    }
    return failure;
}

void pl_output_discard(pl_output_file *file) {
    if (file->is_open) {
        pl_system_close(file->descriptor);
        if (file->temporary[0] != '\0') {
            pl_system_remove(file->temporary);
        }
    }
    file->is_open = false;
}

#endif
