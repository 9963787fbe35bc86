/* Decodes a crate's lists of integers, once LZ4 has been undone. */
#ifndef PL_FORMATS_USD_SYNTAX_CRATE_INTEGERS_H
#define PL_FORMATS_USD_SYNTAX_CRATE_INTEGERS_H

#include "base/span.h"

/* The most bytes that encode `count` integers of `size` bytes each, which is 4 or 8. */
static inline uint64_t pl_usdc_largest_encoding(uint64_t count, size_t size) {
    return size + (count + 3) / 4 + count * size;
}

/* `encoded` must be followed by PL_BLOCK_SLACK readable bytes. False if it is too short. */
bool pl_usdc_decode_integers(pl_cpu cpu, pl_span encoded, void *out, size_t count, size_t size);

#endif
