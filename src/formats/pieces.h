/* Reads binary records of one size on all threads, in pieces that stay in cache. */
#ifndef PL_FORMATS_PIECES_H
#define PL_FORMATS_PIECES_H

#include "files/file.h"

typedef struct pl_piece {
    const char *bytes;   /* a block; see memory.h */
    size_t first, count; /* of its records */
} pl_piece;

typedef struct pl_records {
    const pl_file *file;
    uint64_t offset;
    size_t count, size; /* all must lie within the file, and `size` not be 0 */
    /* Returns false if the piece is not as expected; other pieces may then be left out. */
    bool (*take)(const void *context, pl_piece piece);
    const void *context;
} pl_records;

/* True if every piece was taken. False if one was not, or if the load failed. */
bool pl_read_pieces(pl_load *load, const pl_records *records);

#endif
