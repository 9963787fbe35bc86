/* From UASTC to ETC2. The slow choices were made when the file was, and each block has them as
 * hints. What is left is to average the two halves and to choose each pixel's step. */
#include "image/blocks/basis/uastc.h"
#include "image/blocks/basis/uastc_block.h"
#include "image/blocks/encoders/encoders.h"

/* The stream from the first hint for ETC on. Those for BC1 come before it. */
static pl_bit_stream hints_of(unsigned number, const uint8_t *block) {
    pl_bit_stream stream = pl_bits_of_block(block);
    pl_take_bits(&stream, pl_uastc_modes[number].code_bits + 1U + pl_uastc_has_all_hints(number));
    return stream;
}

static uint64_t solid_to_etc1(const uint8_t *block) {
    pl_bit_stream stream = pl_bits_of_block(block);
    pl_take_bits(&stream, pl_uastc_modes[PL_UASTC_SOLID].code_bits + 16U);
    pl_take_bits(&stream, 16);
    pl_etc1_head head = {.is_differential = pl_take_bits(&stream, 1)};
    head.tables[0] = head.tables[1] = (uint8_t)pl_take_bits(&stream, 3);
    unsigned rank = pl_take_bits(&stream, 2);
    for (unsigned c = 0; c < 3; c++) {
        head.colors[0][c] = head.colors[1][c] =
            (uint8_t)(pl_take_bits(&stream, 5) & (head.is_differential ? 31 : 15));
    }
    return pl_pack_etc1(&head, rank * 0x55555555U);
}

/* How each value of the bias hint moves red, green and blue, in the first half and the second. */
static const int8_t biases[32][2][3] = {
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
static int apply_bias(int value, int bias, int most) {
    if (value == 0) {
        return bias == -2 ? 3 : bias + 1;
    }
    return value == most ? most + bias - 1 : value + bias < 0 ? value - bias : value + bias;
}

static void sum_halves(const pl_tile *tile, bool is_stacked, int sums[2][3]) {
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

uint64_t pl_uastc_to_etc1(const uint8_t *block, const pl_tile *tile, bool is_srgb) {
    static const uint8_t weights[2][3] = {{1, 1, 1}, {54, 183, 19}};
    unsigned number = pl_uastc_mode_of(block);
    if (number == PL_UASTC_SOLID) {
        return solid_to_etc1(block);
    }
    pl_bit_stream hints = hints_of(number, block);
    pl_etc1_head head = {.is_stacked = pl_take_bits(&hints, 1)};
    head.is_differential = pl_take_bits(&hints, 1);
    head.tables[0] = (uint8_t)pl_take_bits(&hints, 3);
    head.tables[1] = (uint8_t)pl_take_bits(&hints, 3);
    unsigned bias = pl_take_bits(&hints, 5);
    int most = head.is_differential ? 31 : 15;
    int sums[2][3];
    sum_halves(tile, head.is_stacked, sums);
    for (unsigned c = 0; c < 3; c++) {
        int values[2];
        for (unsigned half = 0; half < 2; half++) {
            values[half] = (sums[half][c] * most + 1020) / 2040;
            if (pl_uastc_has_all_hints(number)) {
                values[half] = apply_bias(values[half], biases[bias][half][c], most);
            }
        }
        if (head.is_differential) {
            values[1] = PL_MIN(PL_MAX(values[1], values[0] - 4), values[0] + 3);
        }
        head.colors[0][c] = (uint8_t)values[0];
        head.colors[1][c] = (uint8_t)values[1];
    }
    return pl_encode_etc1_with(tile, &head, weights[is_srgb]);
}

/* Modes without alpha lack the hint, but then the encoder has no use for it. */
uint64_t pl_uastc_to_eac_alpha(const uint8_t *block, const pl_tile *tile) {
    unsigned number = pl_uastc_mode_of(block);
    pl_bit_stream hints = hints_of(number, block);
    pl_take_bits(&hints, pl_uastc_has_all_hints(number) ? 13 : 8);
    unsigned table = pl_take_bits(&hints, 4);
    unsigned multiplier = pl_take_bits(&hints, 4);
    return multiplier ? pl_encode_eac_with(tile, 3, table, multiplier) : pl_encode_eac(tile, 3);
}
