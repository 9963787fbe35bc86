/* The output's bytes on their way to a file, memory or a callback, front to back. */
#ifndef PL_WRITE_STREAM_H
#define PL_WRITE_STREAM_H

#include "write/common.h"

#include <plinth/write.h>

/* A function that returns false has failed the write, or leaves that to its caller. */
typedef struct pl_sink {
    plinth_write_fn *write;
    void *user;
} pl_sink;

typedef struct pl_stream {
    pl_load *load;
    pl_sink sink;         /* flush before changing this, */
    bool is_base64;       /* or this */
    uint64_t done, total; /* for progress */
    char *pending;        /* with room after it for its base64 */
    size_t pending_size;
} pl_stream;

bool pl_open_stream(pl_stream *to, pl_load *load, pl_sink sink, uint64_t total);
void pl_put(pl_stream *to, const void *bytes, size_t size);
void pl_flush(pl_stream *to);

/* These put the low bits of `value`, as a little-endian machine has them. */

static inline void pl_put_u16(pl_stream *to, uint64_t value) {
    pl_put(to, &(uint16_t){(uint16_t)value}, sizeof(uint16_t));
}

static inline void pl_put_u32(pl_stream *to, uint64_t value) {
    pl_put(to, &(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

#endif
