/* An input of known size that any thread can read at any offset: a file, a member of the
 * load's archive, or bytes in memory. */
#ifndef PL_FILES_FILE_H
#define PL_FILES_FILE_H

#include "base/load.h"

typedef struct pl_file {
    const char *path;
    uint64_t size;
    const void *bytes; /* if it is in memory */
    void *block;       /* the same, if closing the file releases them */
    void *handle;      /* if the caller's callbacks opened it */
    intptr_t descriptor;
} pl_file;

/* Opens a regular file. Returns NULL, or why it could not, which doesn't fail the load; but a
 * member is inflated at once, so may pass a limit, and is not for a job to open. `path` must
 * outlive the file. */
const char *pl_file_open(pl_load *load, const char *path, pl_file *file);

pl_file pl_file_in_memory(const char *path, const void *bytes, size_t size);

/* A file in memory, for the caller to fill its `block` and set its `path`. */
bool pl_file_allocate(pl_load *load, uint64_t size, pl_file *file);

/* Gives some of a file as one in memory, which is a copy unless the whole is in memory too. */
bool pl_file_fetch(pl_load *load, const pl_file *file, uint64_t offset, uint64_t size,
                   pl_file *part);

/* The same for all of it, read on all threads, so not from a task. */
bool pl_file_fetch_all(pl_load *load, const pl_file *file, pl_file *copy);

/* Reads exactly `size` bytes, or fails the load. */
bool pl_file_read(pl_load *load, const pl_file *file, uint64_t offset, void *buffer, size_t size);

/* As pl_system_stamp. 0 for a file that the system didn't open. */
static inline uint64_t pl_file_stamp(const pl_file *file) {
    return file->descriptor == PL_NO_DESCRIPTOR ? 0 : pl_system_stamp(file->descriptor);
}

void pl_file_close(pl_load *load, pl_file *file);

#endif
