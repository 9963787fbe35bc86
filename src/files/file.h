/* An input of known size that any thread can read at any offset: a file, or the caller's bytes. */
#ifndef PL_FILES_FILE_H
#define PL_FILES_FILE_H

#include "base/load.h"

typedef struct pl_file {
    const char *path;
    uint64_t size;
    const void *bytes; /* if it is in memory */
    void *handle;      /* if the caller's callbacks opened it */
    intptr_t descriptor;
} pl_file;

/* Opens a regular file. Returns NULL, or why it could not, which doesn't fail the load. `path`
 * must outlive the file. */
const char *pl_file_open(pl_load *load, const char *path, pl_file *file);

pl_file pl_file_in_memory(const char *path, const void *bytes, size_t size);

/* Reads exactly `size` bytes, or fails the load. */
bool pl_file_read(pl_load *load, const pl_file *file, uint64_t offset, void *buffer, size_t size);

void pl_file_close(pl_load *load, pl_file *file);

#endif
