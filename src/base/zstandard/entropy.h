/* Zstandard's two entropy codes, finite state entropy (FSE) and Huffman, and the bit streams that
 * hold them. Functions that take `pl_span *in` step it past what they read, and return false if the
 * data is damaged. */
#ifndef PL_BASE_ZSTANDARD_ENTROPY_H
#define PL_BASE_ZSTANDARD_ENTROPY_H

#include "base/span.h"

static inline bool pl_zstd_cut(pl_span *in, size_t size, pl_span *front) {
    if (size > in->size) {
        return false;
    }
    *front = (pl_span){in->start, size};
    *in = (pl_span){in->start + size, in->size - size};
    return true;
}

/* A little-endian number of 0 to 8 bytes. */
static inline bool pl_zstd_number(pl_span *in, size_t size, uint64_t *number) {
    pl_span bytes;
    *number = 0;
    if (!pl_zstd_cut(in, size, &bytes)) {
        return false;
    }
    memcpy(number, bytes.start, size);
    return true;
}

/* A stream that is read from its last bit to its first. Beyond that come zeros. */
typedef struct pl_zstd_bits {
    const char *start;
    uint64_t first_word;
    uint64_t window; /* the next bits, from the highest down */
    ptrdiff_t left;  /* negative once too many have been taken */
} pl_zstd_bits;

bool pl_zstd_open_bits(pl_span bytes, pl_zstd_bits *bits);

/* Afterwards, 57 bits may be taken. */
static inline void pl_zstd_refill(pl_zstd_bits *bits) {
    if (PL_LIKELY(bits->left >= 64)) {
        size_t left = (size_t)bits->left;
        bits->window = pl_load_u64(bits->start + (left + 7) / 8 - 8) << ((0 - left) % 8);
    } else {
        bits->window = bits->left > 0 ? bits->first_word << (64 - bits->left) : 0;
    }
}

static inline uint32_t pl_zstd_take(pl_zstd_bits *bits, unsigned count) {
    uint32_t value = (uint32_t)(bits->window >> 1 >> (63 - count));
    bits->window <<= count;
    bits->left -= (ptrdiff_t)count;
    return value;
}

#define PL_FSE_MOST_SYMBOLS 53

/* A state gives a symbol. The next state is `next` plus the next `bit_count` bits. */
typedef struct pl_fse_state {
    uint16_t next;
    uint8_t bit_count, symbol;
} pl_fse_state;

typedef struct pl_fse_table {
    bool is_set;
    unsigned accuracy; /* it has 2 to this power states */
    pl_fse_state states[512];
} pl_fse_table;

/* `counts` says how many states each symbol has, and -1 is one state for a very rare symbol. */
void pl_build_fse_table(const int16_t *counts, unsigned symbol_count, unsigned accuracy,
                        pl_fse_table *table);
bool pl_read_fse_table(pl_span *in, unsigned most_symbols, unsigned most_accuracy,
                       pl_fse_table *table);

#define PL_ZSTD_LONGEST_CODE 11

/* Indexed by the next 11 bits. */
typedef struct pl_zstd_huffman {
    bool is_set;
    struct {
        uint8_t symbol, bit_count;
    } codes[1 << PL_ZSTD_LONGEST_CODE];
} pl_zstd_huffman;

bool pl_zstd_read_huffman(pl_span *in, pl_zstd_huffman *table);

/* Decodes all of `in`, which is one stream or four, into exactly `count` bytes. */
bool pl_zstd_decode_huffman(const pl_zstd_huffman *table, pl_span in, bool has_four_streams,
                            uint8_t *out, size_t count);

#endif
