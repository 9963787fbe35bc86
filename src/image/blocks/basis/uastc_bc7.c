/* From UASTC to BC7. Each mode has a BC7 mode with the same subsets and at least nearly the same
 * weights, so only the ends are rounded. */
#include "image/blocks/basis/uastc.h"
#include "image/blocks/basis/uastc_block.h"
#include "image/blocks/encoders/bc7.h"

/* Rounds the channels of an end to `bits` bits above the given low bit, and returns the error. */
PL_SPECIALIZED unsigned round_above(const unsigned values[4], unsigned channels, unsigned bits,
                                    unsigned low_bit, uint8_t rounded[4]) {
    unsigned most = (2U << bits) - 1;
    unsigned sum = 0;
    PL_FLATTENED
    for (unsigned c = 0; c < channels; c++) {
        /* Of two that are as near, it takes the one away from grey, as ASTC's mixing leans too. */
        unsigned nearest = bits == 7 ? (PL_MAX(values[c], low_bit) + values[c] / 128 - low_bit) / 2
                                     : (values[c] * most + 255 * (1 - low_bit)) / 510;
        nearest = PL_MIN(nearest, most / 2);
        int error = pl_widen(2 * nearest + low_bit, bits + 1) - (int)values[c];
        rounded[c] = (uint8_t)nearest;
        sum += (unsigned)(error * error);
    }
    return sum;
}

/* `values` are both ends of a subset. */
PL_SPECIALIZED void round_with_low_bits(const pl_bc7_mode *mode, unsigned values[2][4],
                                        uint8_t ends[2][4], uint8_t low_bits[2]) {
    uint8_t rounded[2][2][4] = {{{0}}};
    int gains[2]; /* from a low bit of 1 */
    unsigned channels = mode->alpha_bits ? 4 : 3;
    PL_FLATTENED
    for (unsigned e = 0; e < 2; e++) {
        gains[e] = (int)round_above(values[e], channels, mode->color_bits, 0, rounded[e][0]) -
                   (int)round_above(values[e], channels, mode->color_bits, 1, rounded[e][1]);
    }
    PL_FLATTENED
    for (unsigned e = 0; e < 2; e++) {
        int gain = mode->ends_per_low_bit == 2 ? gains[0] + gains[1] : gains[e];
        low_bits[e] = gain > 0;
        memcpy(ends[e], rounded[e][low_bits[e]], sizeof ends[e]);
    }
    /* If both ends are off by one, let it be in opposite directions, which cancel in between. */
    unsigned balanced = mode->color_bits == 7 ? channels : 0;
    PL_FLATTENED
    for (unsigned c = 0; c < balanced; c++) {
        int first = 2 * ends[0][c] + low_bits[0] - (int)values[0][c];
        int second = 2 * ends[1][c] + low_bits[1] - (int)values[1][c];
        unsigned moved = (unsigned)(ends[1][c] - (first == second ? second : 0));
        ends[1][c] = moved < 128 ? (uint8_t)moved : ends[1][c];
    }
}

PL_SPECIALIZED void convert_ends(unsigned number, const pl_uastc_fields *from, size_t subset,
                                 uint8_t ends[2][4], uint8_t low_bits[2]) {
    const pl_bc7_mode *mode = &pl_bc7_modes[pl_uastc_modes[number].bc7_mode];
    unsigned values[2][4];
    PL_FLATTENED
    for (unsigned e = 0; e < 2; e++) {
        PL_FLATTENED
        for (unsigned c = 0; c < 4; c++) {
            values[e][c] = pl_uastc_end(number, from, subset, e, c);
        }
        if (mode->rotation_bits) { /* BC7 gives the second plane to whatever stands for alpha */
            unsigned alpha = values[e][3];
            values[e][3] = values[e][from->second_plane];
            values[e][from->second_plane] = alpha;
        }
    }
    if (mode->ends_per_low_bit) {
        round_with_low_bits(mode, values, ends, low_bits);
        return;
    }
    PL_FLATTENED
    for (unsigned i = 0; i < 8; i++) {
        unsigned most = (1U << (i % 4 < 3 ? mode->color_bits : mode->alpha_bits)) - 1;
        ends[i / 4][i % 4] = (uint8_t)((values[i / 4][i % 4] * most + 127) / 255);
    }
}

/* The indices whose weights are nearest to those of a plane. */
PL_SPECIALIZED uint64_t convert_weights(unsigned number, pl_bit_stream weights, unsigned plane) {
    const pl_uastc_mode *mode = &pl_uastc_modes[number];
    unsigned from = mode->weight_bits, to = pl_bc7_modes[mode->bc7_mode].index_bits;
    uint64_t indices = 0;
    if (from == 5) {
        PL_FLATTENED
        for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
            unsigned weight = pl_take_bits(&weights, 5);
            indices |= (uint64_t)(weight / 2 + (weight == 17) - (weight == 14)) << 4 * i;
        }
        return indices;
    }
    indices = mode->planes == 2 ? pl_narrow_fields(weights.low >> plane * from, 2 * from, from)
                                : weights.low & pl_low_bits(16 * from);
    if (from == to) {
        return indices;
    }
    /* Each repeats its bits: 101 becomes 1011. */
    indices = pl_spread_fields(indices, from, to);
    return from == 3 ? indices << 1 | (indices >> 2 & pl_every(1, 4, 64))
                     : indices << from | indices;
}

PL_SPECIALIZED bool convert(unsigned number, const uint8_t *block, uint8_t *out) {
    const pl_uastc_mode *mode = &pl_uastc_modes[number];
    pl_uastc_fields from;
    if (!pl_unpack_uastc(number, block, &from)) {
        return false;
    }
    pl_bc7_fields to = {.partition =
                            mode->subsets > 1 ? pl_uastc_patterns[from.pattern].bc7_partition : 0,
                        .rotation = (from.second_plane + 1) % 4,
                        .indices = convert_weights(number, from.weights, 0)};
    if (mode->planes == 2) {
        to.alpha_indices = convert_weights(number, from.weights, 1);
    }
    /* BC7 numbers the subsets differently, and may have one more. Any pixel tells which is which.
     */
    pl_bc7_partition parts = pl_bc7_partition_of(mode->bc7_mode, to.partition);
    uint32_t subsets = mode->subsets > 1 ? pl_uastc_patterns[from.pattern].subsets : 0;
    PL_FLATTENED
    for (size_t s = 0; s < pl_bc7_modes[mode->bc7_mode].subsets; s++) {
        size_t subset = subsets >> 2 * (s ? parts.anchors[s - 1] : 0) & 3;
        convert_ends(number, &from, subset, &to.ends[2 * s], &to.low_bits[2 * s]);
    }
    pl_write_bc7(mode->bc7_mode, &to, out);
    return true;
}

/* In mode 5, index 1 reaches the values that an end of 7 bits misses. */
static bool convert_solid(const uint8_t *block, uint8_t *out) {
    uint32_t color = pl_uastc_solid_color(block);
    pl_bc7_fields to = {.indices = 0x55555555};
    for (unsigned c = 0; c < 3; c++) {
        int value = (int)(color >> 8 * c & 255);
        to.ends[0][c] = (uint8_t)(value / 2);
        to.ends[1][c] = (uint8_t)(value / 2 + value - pl_widen((unsigned)value / 2, 7));
    }
    to.ends[0][3] = to.ends[1][3] = (uint8_t)(color >> 24);
    pl_write_bc7(5, &to, out);
    return true;
}

#define CONVERT(number)                                                                            \
    case number: return convert(number, block, out);

bool pl_uastc_to_bc7(const uint8_t *block, uint8_t *out) {
    switch (pl_uastc_mode_of(block)) {
        PL_UASTC_MODES(CONVERT)
    case PL_UASTC_SOLID: return convert_solid(block, out);
    default: return false;
    }
}
