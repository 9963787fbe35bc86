/* From UASTC to ETC2. The slow choices were made when the file was, and each block has them as
 * hints. What is left is to average the two halves and to choose each pixel's step. */
#include "image/blocks/basis/uastc_etc.h"

#include "image/blocks/basis/uastc.h"
#include "image/blocks/basis/uastc_block.h"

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

uint64_t pl_uastc_to_etc1(const uint8_t *block, const pl_tile *tile, bool is_srgb) {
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
    int sums[2][3];
    pl_sum_etc1_halves(tile, head.is_stacked, sums);
    pl_set_etc1_colors(&head, sums, pl_uastc_has_all_hints(number) ? pl_etc1_biases[bias] : NULL);
    return pl_encode_etc1_with(tile, &head, pl_etc1_channel_weights[is_srgb]);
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
