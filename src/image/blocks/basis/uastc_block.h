/* Takes a UASTC block apart, after the Khronos Data Format Specification. UASTC is 19 of ASTC's
 * ways to fill a 4x4 block, called modes. Each pixel has a weight that mixes the two end colours of
 * its subset; with two planes, one channel has weights of its own.
 *
 * Pass a constant for `number`, the mode, and each call is compiled for it: see PL_UASTC_MODES. */
#ifndef PL_IMAGE_BLOCKS_UASTC_BLOCK_H
#define PL_IMAGE_BLOCKS_UASTC_BLOCK_H

#include "image/blocks/codes/bits.h"
#include "image/blocks/codes/codes.h"

#include <stdbool.h>

#define PL_UASTC_SOLID 8 /* the mode that is one colour, in the 32 bits after its code */
#define PL_UASTC_RESERVED 19

/* Applies a macro to each of the other modes' numbers. */
// clang-format off
#define PL_UASTC_MODES(X) \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17) X(18)
// clang-format on

typedef struct pl_uastc_mode {
    uint8_t code_bits;
    uint8_t channels; /* 2 is grey and alpha */
    uint8_t subsets, planes, weight_bits;
    /* An end's value is a digit of this base, a trit or a quint, above so many bits. */
    uint8_t radix, end_bits;
    uint8_t first_value;                  /* in pl_uastc_end_values, halved, if it has digits */
    uint8_t first_pattern, pattern_count; /* in pl_uastc_patterns */
    uint8_t bc7_mode;
    uint16_t astc_mode;
} pl_uastc_mode;

static const pl_uastc_mode pl_uastc_modes[PL_UASTC_RESERVED] = {
    {4, 3, 1, 1, 4, 3, 6, 130, 0, 0, 6, 578}, {6, 3, 1, 1, 2, 1, 8, 0, 0, 0, 3, 66},
    {5, 3, 2, 1, 3, 1, 4, 0, 0, 30, 1, 83},   {5, 3, 3, 1, 2, 3, 2, 0, 30, 11, 2, 66},
    {5, 3, 2, 1, 2, 5, 3, 6, 0, 30, 3, 66},   {5, 3, 1, 1, 3, 1, 8, 0, 0, 0, 6, 83},
    {5, 3, 1, 2, 2, 5, 5, 50, 0, 0, 5, 1090}, {5, 3, 2, 1, 2, 5, 3, 6, 41, 19, 2, 66},
    {5, 4, 1, 1, 0, 1, 8, 0, 0, 0, 5, 0},     {5, 4, 2, 1, 2, 1, 4, 0, 0, 30, 7, 66},
    {3, 4, 1, 1, 4, 3, 4, 26, 0, 0, 6, 578},  {2, 4, 1, 2, 2, 3, 4, 26, 0, 0, 5, 1090},
    {3, 4, 1, 1, 3, 3, 6, 130, 0, 0, 6, 83},  {5, 4, 1, 2, 1, 1, 8, 0, 0, 0, 5, 1089},
    {5, 4, 1, 1, 2, 1, 8, 0, 0, 0, 6, 66},    {7, 2, 1, 1, 4, 1, 8, 0, 0, 0, 6, 578},
    {6, 2, 2, 1, 2, 1, 8, 0, 0, 30, 7, 66},   {6, 2, 1, 2, 2, 1, 8, 0, 0, 0, 5, 1090},
    {4, 3, 1, 1, 5, 1, 5, 0, 0, 0, 6, 595},
};

/* A way to part the pixels into subsets that both ASTC and BC7 have. */
typedef struct pl_uastc_pattern {
    uint32_t subsets; /* two bits for each pixel */
    uint16_t astc_seed;
    uint8_t bc7_partition;
    /* An anchor is the first pixel of a subset, whose weight has its high bit left out, as zero.
     * These are the ones after pixel 0, in rising order. */
    uint8_t anchors[2];
} pl_uastc_pattern;

extern const pl_uastc_pattern pl_uastc_patterns[60];
extern const uint8_t pl_uastc_end_values[452];
extern const uint8_t pl_uastc_mode_numbers[128];

static inline unsigned pl_uastc_mode_of(const uint8_t *block) {
    return pl_uastc_mode_numbers[block[0] & 127];
}

static inline uint32_t pl_uastc_solid_color(const uint8_t *block) {
    return (uint32_t)(pl_load_u64(block) >> pl_uastc_modes[PL_UASTC_SOLID].code_bits);
}

typedef struct pl_uastc_fields {
    unsigned pattern;      /* in pl_uastc_patterns, if there are several subsets */
    unsigned second_plane; /* the channel that has it */
    uint8_t ends[18];      /* by subset, then by channel: low and high, as stored */
    pl_bit_stream weights; /* by pixel, then by plane, with all their bits */
} pl_uastc_fields;

/* Modes 10 to 12 have room for fewer hints to transcoders. */
PL_SPECIALIZED bool pl_uastc_has_all_hints(unsigned number) {
    return number < 10 || number > 12;
}

PL_SPECIALIZED unsigned pl_uastc_hint_bits(unsigned number) {
    return (pl_uastc_has_all_hints(number) ? 15U : 9U) +
           (pl_uastc_modes[number].channels != 3 ? 8U : 0U);
}

PL_SPECIALIZED unsigned pl_uastc_pattern_bits(const pl_uastc_mode *mode) {
    return mode->subsets == 3 ? 4 : 5;
}

/* Five trits are stored as one number, and so are three quints. */
PL_SPECIALIZED unsigned pl_digits_per_group(unsigned radix) {
    return radix == 3 ? 5 : 3;
}

/* How many bits the first `count` digits of such a group take. */
PL_SPECIALIZED unsigned pl_bits_of_digits(unsigned radix, unsigned count) {
    return radix == 3 ? (8 * count + 4) / 5 : (7 * count + 2) / 3;
}

PL_SPECIALIZED void pl_uastc_take_ends(const pl_uastc_mode *mode, pl_bit_stream *stream,
                                       uint8_t ends[18]) {
    unsigned count = 2U * mode->subsets * mode->channels;
    unsigned per_group = pl_digits_per_group(mode->radix);
    unsigned groups[6] = {0};
    unsigned digit_count = mode->radix > 1 ? count : 0;
    PL_FLATTENED
    for (unsigned i = 0; i < digit_count; i += per_group) {
        groups[i / per_group] =
            pl_take_bits(stream, pl_bits_of_digits(mode->radix, PL_MIN(count - i, per_group)));
    }
    PL_FLATTENED
    for (unsigned i = 0; i < count; i++) {
        unsigned digit = groups[i / per_group] % mode->radix;
        groups[i / per_group] /= mode->radix;
        ends[i] = (uint8_t)(digit << mode->end_bits | pl_take_bits(stream, mode->end_bits));
    }
}

/* Makes room for a zero at a place below 64. */
PL_SPECIALIZED void pl_insert_zero(pl_bit_stream *stream, unsigned place) {
    uint64_t below = stream->low & (((uint64_t)1 << place) - 1);
    stream->high = stream->high << 1 | stream->low >> 63;
    stream->low = (stream->low ^ below) << 1 | below;
}

/* False if the block is invalid. Bits beyond the last weight are left as they are. */
PL_SPECIALIZED bool pl_unpack_uastc(unsigned number, const uint8_t *block,
                                    pl_uastc_fields *fields) {
    const pl_uastc_mode *mode = &pl_uastc_modes[number];
    pl_bit_stream stream = pl_bits_of_block(block);
    pl_take_bits(&stream, mode->code_bits + pl_uastc_hint_bits(number));
    *fields = (pl_uastc_fields){0};
    if (mode->subsets > 1) {
        unsigned pattern = pl_take_bits(&stream, pl_uastc_pattern_bits(mode));
        if (pattern >= mode->pattern_count) {
            return false;
        }
        fields->pattern = mode->first_pattern + pattern;
    }
    fields->second_plane = mode->planes == 2 && mode->channels > 2 ? pl_take_bits(&stream, 2) : 3;
    pl_uastc_take_ends(mode, &stream, fields->ends);
    PL_FLATTENED
    for (unsigned plane = 1; plane <= mode->planes; plane++) {
        pl_insert_zero(&stream, plane * mode->weight_bits - 1);
    }
    PL_FLATTENED
    for (unsigned s = 1; s < mode->subsets; s++) {
        pl_insert_zero(
            &stream,
            (pl_uastc_patterns[fields->pattern].anchors[s - 1] + 1U) * mode->weight_bits - 1);
    }
    fields->weights = stream;
    return true;
}

/* From 0 to 64: the bits are repeated to fill six, and the upper half is raised by one. A product
 * repeats them: for three bits the factor is 146, and 101 becomes 101101 1010. */
PL_SPECIALIZED uint16_t pl_uastc_widen_weight(unsigned weight, unsigned bits) {
    uint16_t wide = (uint16_t)(weight * (1023 / ((1U << bits) - 1))) >> 4;
    return (uint16_t)(wide + (wide >> 5));
}

/* From 0 to 255. */
PL_SPECIALIZED unsigned pl_uastc_widen_end(const pl_uastc_mode *mode, unsigned stored) {
    return mode->radix > 1 ? pl_uastc_end_values[2U * mode->first_value + stored]
                           : pl_widen(stored, mode->end_bits);
}

/* From 0 to 255, of red, green, blue or alpha, at the low end (0) or the high one (1). */
PL_SPECIALIZED unsigned pl_uastc_end(unsigned number, const pl_uastc_fields *fields, size_t subset,
                                     unsigned end, unsigned channel) {
    const pl_uastc_mode *mode = &pl_uastc_modes[number];
    if (channel == 3 && mode->channels == 3) {
        return 255;
    }
    size_t stored_channel = mode->channels == 2 ? channel / 3 : channel;
    return pl_uastc_widen_end(mode,
                              fields->ends[2 * (subset * mode->channels + stored_channel) + end]);
}

#endif
