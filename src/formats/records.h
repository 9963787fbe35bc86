/* Reads binary records of one size on all threads, in chunks that stay in cache. */
#ifndef PL_FORMATS_RECORDS_H
#define PL_FORMATS_RECORDS_H

#include "files/file.h"

typedef struct pl_chunk {
    const char *bytes;   /* a block; see memory.h */
    size_t first, count; /* of its records */
} pl_chunk;

typedef struct pl_records {
    const pl_file *file;
    uint64_t offset;
    size_t count, size; /* all must lie within the file, and `size` not be 0 */
    /* Returns false if the chunk is not as expected; other chunks may then be left out. */
    bool (*take)(const void *context, pl_chunk chunk);
    const void *context;
} pl_records;

/* True if every chunk was taken. False if one was not, or if the load failed. */
bool pl_read_records(pl_load *load, const pl_records *records);

#endif
