/* The two colours of the ETC1 block that a UASTC block becomes: the mean of each half, moved by a
 * hint called the bias. */
#ifndef PL_IMAGE_BLOCKS_UASTC_ETC_H
#define PL_IMAGE_BLOCKS_UASTC_ETC_H

#include "image/blocks/encoders/encoders.h"

#define PL_ETC1_BIAS_COUNT 32

/* What red, green and blue count for when a pixel's step is chosen, in data and in sRGB. */
static const uint8_t pl_etc1_channel_weights[2][3] = {{1, 1, 1}, {54, 183, 19}};

/* How each value of the bias hint moves red, green and blue, in the first half and the second. */
static const int8_t pl_etc1_biases[PL_ETC1_BIAS_COUNT][2][3] = {
    {{-1, -1, -1}, {-1, -1, -1}}, {{0, -1, -1}, {0, -1, -1}},   {{-1, 0, 0}, {0, 0, 0}},
    {{-1, 0, -1}, {-1, 0, -1}},   {{0, 0, -1}, {0, 0, -1}},     {{0, -1, 0}, {0, 0, 0}},
    {{0, 0, -1}, {0, 0, 0}},      {{1, 0, 0}, {0, 0, 0}},       {{0, 0, 0}, {0, 0, 1}},
    {{-1, -1, 0}, {-1, -1, 0}},   {{-2, -2, -2}, {-2, -2, -2}}, {{0, 1, 0}, {0, 0, 0}},
    {{-1, 0, 0}, {-1, 0, 0}},     {{0, 0, 0}, {0, 0, 0}},       {{1, 0, 0}, {1, 0, 0}},
    {{0, 0, 1}, {0, 0, 0}},       {{0, 1, 0}, {0, 1, 0}},       {{1, 1, 0}, {1, 1, 0}},
    {{0, 0, 0}, {-1, 0, 0}},      {{0, 0, 0}, {0, -1, 0}},      {{0, 0, 0}, {0, 0, -1}},
    {{0, 0, 0}, {1, 0, 0}},       {{0, 0, 1}, {0, 0, 1}},       {{1, 0, 1}, {1, 0, 1}},
    {{0, 0, 0}, {0, 1, 0}},       {{0, 1, 1}, {0, 1, 1}},       {{1, 1, 1}, {1, 1, 1}},
    {{-1, -1, -1}, {0, 0, 0}},    {{1, 1, 1}, {-1, -1, -1}},    {{0, 0, 0}, {1, 1, 1}},
    {{0, 0, 0}, {-1, -1, -1}},    {{1, 1, 1}, {0, 0, 0}},
};

/* A colour at either end of its range is drawn in by one first. */
static inline int pl_apply_etc1_bias(int value, int bias, int most) {
    if (value == 0) {
        return bias == -2 ? 3 : bias + 1;
    }
    return value == most ? most + bias - 1 : value + bias < 0 ? value - bias : value + bias;
}

static inline void pl_sum_etc1_halves(const pl_tile *tile, bool is_stacked, int sums[2][3]) {
    uint64_t quarters[4] = {0}; /* red, blue, green and alpha, in lanes of 16 bits */
    PL_FLATTENED
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        uint32_t pixel;
        memcpy(&pixel, tile->pixels[i], sizeof pixel);
        quarters[i / 8 * 2 + i / 2 % 2] += ((uint64_t)pixel << 24 | pixel) & 0x00ff00ff00ff00ff;
    }
    uint64_t halves[2] = {quarters[0] + quarters[is_stacked ? 1 : 2],
                          quarters[3] + quarters[is_stacked ? 2 : 1]};
    for (unsigned half = 0; half < 2; half++) {
        sums[half][0] = (uint16_t)halves[half];
        sums[half][1] = (uint16_t)(halves[half] >> 32);
        sums[half][2] = (uint16_t)(halves[half] >> 16);
    }
}

/* Sets the colours of a head whose `is_differential` is set. The bias is NULL if the mode has none.
 */
PL_SPECIALIZED void pl_set_etc1_colors(pl_etc1_head *head, int sums[2][3],
                                       const int8_t (*bias)[3]) {
    int most = head->is_differential ? 31 : 15;
    for (unsigned c = 0; c < 3; c++) {
        int values[2];
        for (unsigned half = 0; half < 2; half++) {
            values[half] = (sums[half][c] * most + 1020) / 2040;
            if (bias) {
                values[half] = pl_apply_etc1_bias(values[half], bias[half][c], most);
            }
        }
        if (head->is_differential) {
            values[1] = PL_MIN(PL_MAX(values[1], values[0] - 4), values[0] + 3);
        }
        head->colors[0][c] = (uint8_t)values[0];
        head->colors[1][c] = (uint8_t)values[1];
    }
}

#endif
