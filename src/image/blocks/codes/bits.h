/* The bits of a block: reading and writing its fields in turn, and moving all 16 of its indices at
 * once. With constant widths, each function comes down to a few shifts. */
#ifndef PL_IMAGE_BLOCKS_BITS_H
#define PL_IMAGE_BLOCKS_BITS_H

#include "base/compiler.h"

/* For a loop whose count is a constant only once it is inlined. GCC must be told to unroll it.
 * Clang does so unasked, and if told, unrolls it before it knows the count, which takes minutes. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) &&                  \
    !defined(__SANITIZE_THREAD__)
#define PL_FLATTENED PL_UNROLLED
#else
#define PL_FLATTENED
#endif

/* `count` is from 0 to 64. */
PL_SPECIALIZED uint64_t pl_low_bits(unsigned count) {
    return count < 64 ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
}

typedef struct pl_bit_stream {
    uint64_t low, high;
} pl_bit_stream;

PL_SPECIALIZED pl_bit_stream pl_bits_of_block(const uint8_t *block) {
    return (pl_bit_stream){pl_load_u64(block), pl_load_u64(block + 8)};
}

/* Removes the lowest `count` bits, at most 31. */
PL_SPECIALIZED unsigned pl_take_bits(pl_bit_stream *stream, unsigned count) {
    unsigned value = (unsigned)stream->low & ((1U << count) - 1);
    /* In two steps, since a count of 0 would shift by 64. */
    stream->low = stream->low >> count | stream->high << 1 << (63 - count);
    stream->high >>= count;
    return value;
}

/* Starts zeroed. */
typedef struct pl_bit_writer {
    uint64_t low, high;
    unsigned count;
} pl_bit_writer;

/* `value` must fit in `count` bits. */
PL_SPECIALIZED void pl_put_bits(pl_bit_writer *writer, uint64_t value, unsigned count) {
    if (writer->count < 64) {
        writer->low |= value << writer->count;
        writer->high |= value >> 1 >> (63 - writer->count);
    } else {
        writer->high |= value << writer->count % 64;
    }
    writer->count += count;
}

PL_SPECIALIZED void pl_store_block(uint64_t low, uint64_t high, uint8_t *block) {
    memcpy(block, &low, sizeof low);
    memcpy(block + 8, &high, sizeof high);
}

/* Reverses the order of the fields of `width` bits, a power of two. */
PL_SPECIALIZED uint64_t pl_reverse_fields(uint64_t word, unsigned width) {
    word = word << 32 | word >> 32;
    word = (word & 0x0000ffff0000ffff) << 16 | (word >> 16 & 0x0000ffff0000ffff);
    word = (word & 0x00ff00ff00ff00ff) << 8 | (word >> 8 & 0x00ff00ff00ff00ff);
    PL_FLATTENED
    for (unsigned step = 4; step >= width; step /= 2) {
        uint64_t lower = UINT64_MAX / ((1U << step) + 1); /* 0x0f0f..., 0x3333..., 0x5555... */
        word = (word & lower) << step | (word >> step & lower);
    }
    return word;
}

/* The lowest `width` bits of every `stride`, for a stride that divides `size`. */
PL_SPECIALIZED uint64_t pl_every(unsigned width, unsigned stride, unsigned size) {
    return pl_low_bits(size) / pl_low_bits(stride) * pl_low_bits(width);
}

/* Widens 16 fields from `from` bits to `to`, at most 4: from 1 to 2, binary 1011 becomes 01000101.
 * It moves the upper eight fields, then the upper four of each eight, and so on. */
PL_SPECIALIZED uint64_t pl_spread_fields(uint64_t fields, unsigned from, unsigned to) {
    PL_FLATTENED
    for (unsigned count = 8; count > 0; count /= 2) {
        uint64_t lower = pl_every(count * from, 2 * count * to, 16 * to);
        fields = (fields & lower) | (fields & lower << count * from) << count * (to - from);
    }
    return fields;
}

/* The opposite, which drops the upper bits of each field. */
PL_SPECIALIZED uint64_t pl_narrow_fields(uint64_t fields, unsigned from, unsigned to) {
    fields &= pl_every(to, from, 16 * from);
    PL_FLATTENED
    for (unsigned count = 1; count <= 8; count *= 2) {
        uint64_t lower = pl_every(count * to, 2 * count * from, 16 * from);
        fields = (fields & lower) | (fields >> count * (from - to) & lower << count * to);
    }
    return fields;
}

/* Of 16 numbers of two bits, those that equal `value`, as fields of `width` bits that are 1. */
PL_SPECIALIZED uint64_t pl_fields_equal_to(uint32_t numbers, unsigned value, unsigned width) {
    uint32_t same = ~(numbers ^ value * 0x55555555U);
    return pl_spread_fields(same & same >> 1 & 0x55555555, 2, width);
}

/* Swaps the rows and columns of 4x4 numbers of two bits. */
static inline uint32_t pl_transpose_pairs(uint32_t numbers) {
    uint32_t moved = (numbers ^ numbers >> 6) & 0x00cc00cc;
    numbers ^= moved | moved << 6;
    moved = (numbers ^ numbers >> 12) & 0x0000f0f0;
    return numbers ^ (moved | moved << 12);
}

#endif
