/* The crate format's two ways to compress. Each writes to `out` and returns the size. */
#ifndef PL_WRITE_USD_CRATE_COMPRESS_H
#define PL_WRITE_USD_CRATE_COMPRESS_H

#include <stddef.h>
#include <stdint.h>

/* The most that one LZ4 block may hold. */
#define PL_LARGEST_LZ4_INPUT 0x7E000000U

static inline size_t pl_lz4_room(size_t size) {
    return size + size / 255 + 16;
}

/* Makes one LZ4 block. */
size_t pl_usdc_encode_lz4(const uint8_t *bytes, size_t size, uint8_t *out);

static inline size_t pl_coded_integers_room(size_t count) {
    return 4 + (count + 3) / 4 + 4 * count;
}

/* Codes 32-bit integers, signed or not, by their differences. LZ4 comes after that. */
size_t pl_usdc_encode_integers(const uint32_t *values, size_t count, uint8_t *out);

#endif
