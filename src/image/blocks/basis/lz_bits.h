/* Reads BasisLZ's bit streams, lowest bit first. Beyond the end come zeros, and readers ask
 * afterwards whether they went that far. */
#ifndef PL_IMAGE_BLOCKS_LZ_BITS_H
#define PL_IMAGE_BLOCKS_LZ_BITS_H

#include "image/blocks/basis/basis_lz.h"

/* Higher than any symbol, for bits that are no code. */
#define PL_LZ_NO_SYMBOL 0x100000U

#define PL_LZ_LONGEST_HISTORY 64

/* Where one face of one level has its slices, within the level: colour, and then alpha. */
typedef struct pl_lz_image_record {
    uint32_t flags;
    struct {
        uint32_t offset, size;
    } slices[2];
} pl_lz_image_record;

typedef struct pl_lz_bits {
    pl_span bytes;
    uint64_t place;
} pl_lz_bits;

static inline bool pl_lz_is_overrun(const pl_lz_bits *bits) {
    return (bits->place + 7) / 8 > bits->bytes.size;
}

/* At least the next 25 bits. */
static inline uint32_t pl_lz_peek(const pl_lz_bits *bits) {
    uint64_t byte = bits->place / 8;
    uint32_t word = 0;
    if (PL_LIKELY(byte + sizeof word <= bits->bytes.size)) {
        memcpy(&word, bits->bytes.start + byte, sizeof word);
    } else {
        for (unsigned i = 0; byte + i < bits->bytes.size; i++) {
            word |= (uint32_t)(uint8_t)bits->bytes.start[byte + i] << 8 * i;
        }
    }
    return word >> bits->place % 8;
}

static inline uint32_t pl_lz_take(pl_lz_bits *bits, unsigned count) {
    uint32_t value = pl_lz_peek(bits) & ((1U << count) - 1);
    bits->place += count;
    return value;
}

static inline uint32_t pl_lz_take_symbol(pl_lz_bits *bits, const pl_lz_huffman *table) {
    uint32_t entry = table->entries[pl_lz_peek(bits) & table->mask];
    bits->place += entry % 32;
    return entry / 32;
}

#endif
