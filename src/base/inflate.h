/* Deflate streams and their checksum, through libdeflate where the build has it, and otherwise
 * stb_image. All of it may be called from any of the load's threads. */
#ifndef PL_BASE_INFLATE_H
#define PL_BASE_INFLATE_H

#include "base/span.h"

/* No stream inflates to more than this many times its size. */
#define PL_BEST_DEFLATE_RATIO 1032

typedef enum pl_deflate_kind {
    PL_DEFLATE_ZLIB,
    /* With no header. At least four more bytes must follow it in the span: stb_image reads ahead.
     */
    PL_DEFLATE_RAW
} pl_deflate_kind;

typedef enum pl_inflated {
    PL_INFLATED_WHOLE,
    PL_INFLATED_NO_ROOM,
    PL_INFLATED_DAMAGED /* or else the load has failed */
} pl_inflated;

/* `size` is the room in `out`, and becomes the size of a whole result. */
pl_inflated pl_inflate_up_to(pl_load *load, pl_deflate_kind kind, pl_span stream, void *out,
                             size_t *size);

/* Whether the stream inflates to exactly `size` bytes. */
static inline bool pl_inflate(pl_load *load, pl_deflate_kind kind, pl_span stream, void *out,
                              size_t size) {
    size_t inflated = size;
    return pl_inflate_up_to(load, kind, stream, out, &inflated) == PL_INFLATED_WHOLE &&
           inflated == size;
}

/* The CRC-32 of zip, gzip and PNG. */
uint32_t pl_crc32(const void *bytes, size_t size);

#endif
