/* A BC7 block parts its pixels into up to three subsets, each with two end colours. Its mode says
 * how the 128 bits are shared between those and the pixels' indices. */
#include "image/blocks/codes/bc7.h"

#include "image/blocks/codes/bits.h"
#include "image/blocks/codes/codes.h"

#include <stdbool.h>

const pl_bc7_partition pl_bc7_halves[64] = {
    {0xcccc, {15}}, {0x8888, {15}}, {0xeeee, {15}}, {0xecc8, {15}}, {0xc880, {15}}, {0xfeec, {15}},
    {0xfec8, {15}}, {0xec80, {15}}, {0xc800, {15}}, {0xffec, {15}}, {0xfe80, {15}}, {0xe800, {15}},
    {0xffe8, {15}}, {0xff00, {15}}, {0xfff0, {15}}, {0xf000, {15}}, {0xf710, {15}}, {0x008e, {2}},
    {0x7100, {8}},  {0x08ce, {2}},  {0x008c, {2}},  {0x7310, {8}},  {0x3100, {8}},  {0x8cce, {15}},
    {0x088c, {2}},  {0x3110, {8}},  {0x6666, {2}},  {0x366c, {2}},  {0x17e8, {8}},  {0x0ff0, {8}},
    {0x718e, {2}},  {0x399c, {2}},  {0xaaaa, {15}}, {0xf0f0, {15}}, {0x5a5a, {6}},  {0x33cc, {8}},
    {0x3c3c, {2}},  {0x55aa, {8}},  {0x9696, {15}}, {0xa55a, {15}}, {0x73ce, {2}},  {0x13c8, {8}},
    {0x324c, {2}},  {0x3bdc, {2}},  {0x6996, {2}},  {0xc33c, {15}}, {0x9966, {15}}, {0x0660, {6}},
    {0x0272, {6}},  {0x04e4, {2}},  {0x4e40, {6}},  {0x2720, {8}},  {0xc936, {15}}, {0x936c, {15}},
    {0x39c6, {2}},  {0x639c, {2}},  {0x9336, {15}}, {0x9cc6, {15}}, {0x817e, {15}}, {0xe718, {15}},
    {0xccf0, {15}}, {0x0fcc, {2}},  {0x7744, {2}},  {0xee22, {15}},
};

const pl_bc7_partition pl_bc7_thirds[64] = {
    {0xaa685050, {3, 15}}, {0x6a5a5040, {3, 8}},   {0x5a5a4200, {15, 8}},  {0x5450a0a8, {15, 3}},
    {0xa5a50000, {8, 15}}, {0xa0a05050, {3, 15}},  {0x5555a0a0, {15, 3}},  {0x5a5a5050, {15, 8}},
    {0xaa550000, {8, 15}}, {0xaa555500, {8, 15}},  {0xaaaa5500, {6, 15}},  {0x90909090, {6, 15}},
    {0x94949494, {6, 15}}, {0xa4a4a4a4, {5, 15}},  {0xa9a59450, {3, 15}},  {0x2a0a4250, {3, 8}},
    {0xa5945040, {3, 15}}, {0x0a425054, {3, 8}},   {0xa5a5a500, {8, 15}},  {0x55a0a0a0, {15, 3}},
    {0xa8a85454, {3, 15}}, {0x6a6a4040, {3, 8}},   {0xa4a45000, {6, 15}},  {0x1a1a0500, {10, 8}},
    {0x0050a4a4, {5, 3}},  {0xaaa59090, {8, 15}},  {0x14696914, {8, 6}},   {0x69691400, {6, 10}},
    {0xa08585a0, {8, 15}}, {0xaa821414, {5, 15}},  {0x50a4a450, {15, 10}}, {0x6a5a0200, {15, 8}},
    {0xa9a58000, {8, 15}}, {0x5090a0a8, {15, 3}},  {0xa8a09050, {3, 15}},  {0x24242424, {5, 10}},
    {0x00aa5500, {6, 10}}, {0x24924924, {10, 8}},  {0x24499224, {8, 9}},   {0x50a50a50, {15, 10}},
    {0x500aa550, {15, 6}}, {0xaaaa4444, {3, 15}},  {0x66660000, {15, 8}},  {0xa5a0a5a0, {5, 15}},
    {0x50a050a0, {15, 3}}, {0x69286928, {15, 6}},  {0x44aaaa44, {15, 6}},  {0x66666600, {15, 8}},
    {0xaa444444, {3, 15}}, {0x54a854a8, {15, 3}},  {0x95809580, {5, 15}},  {0x96969600, {5, 15}},
    {0xa85454a8, {5, 15}}, {0x80959580, {8, 15}},  {0xaa141414, {5, 15}},  {0x96960000, {10, 15}},
    {0xaaaa1414, {5, 15}}, {0xa05050a0, {10, 15}}, {0xa0a5a5a0, {8, 15}},  {0x96000000, {13, 15}},
    {0x40804080, {15, 3}}, {0xa9a8a9a8, {12, 15}}, {0xaaaaaa44, {3, 15}},  {0x2a4a5254, {3, 8}},
};

/* In 64ths of the way to the second end, for indices of 2, 3 and 4 bits. */
static const uint8_t weights[3][16] = {
    {0, 21, 43, 64},
    {0, 9, 18, 27, 37, 46, 55, 64},
    {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
};

static void read_ends(pl_bit_stream *stream, const pl_bc7_mode *mode, uint8_t ends[6][4]) {
    unsigned count = 2U * PL_MIN(mode->subsets, 3U); /* a bound that GCC can see */
    unsigned bits[4] = {mode->color_bits, mode->color_bits, mode->color_bits, mode->alpha_bits};
    for (unsigned c = 0; c < 4; c++) {
        for (unsigned e = 0; e < count; e++) {
            ends[e][c] = (uint8_t)pl_take_bits(stream, bits[c]);
        }
    }
    unsigned extra = mode->ends_per_low_bit != 0;
    unsigned low_bit = 0;
    for (unsigned e = 0; e < count; e++) {
        if (extra && e % mode->ends_per_low_bit == 0) {
            low_bit = pl_take_bits(stream, 1);
        }
        for (unsigned c = 0; c < 4; c++) {
            unsigned value = (unsigned)ends[e][c] << extra | low_bit;
            ends[e][c] = bits[c] ? pl_widen(value, bits[c] + extra) : 255;
        }
    }
}

static void read_weights(pl_bit_stream *stream, unsigned bits, pl_bc7_partition parts,
                         uint8_t *out) {
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        bool is_anchor = i == 0 || i == parts.anchors[0] || i == parts.anchors[1];
        out[i] = weights[bits - 2][pl_take_bits(stream, bits - is_anchor)];
    }
}

void pl_decode_bc7(const uint8_t *block, pl_tile *tile) {
    if (block[0] == 0) { /* a reserved mode */
        *tile = (pl_tile){0};
        return;
    }
    pl_bit_stream stream = pl_bits_of_block(block);
    unsigned mode_number = pl_lowest_bit(block[0]);
    pl_take_bits(&stream, mode_number + 1);
    const pl_bc7_mode *mode = &pl_bc7_modes[mode_number];
    pl_bc7_partition parts = {0};
    if (mode->subsets > 1) {
        parts = (mode->subsets == 2 ? pl_bc7_halves
                                    : pl_bc7_thirds)[pl_take_bits(&stream, mode->partition_bits)];
    }
    unsigned rotation = pl_take_bits(&stream, mode->rotation_bits);
    unsigned swap = pl_take_bits(&stream, mode->swap_bits);
    uint8_t ends[6][4] = {{0}};
    read_ends(&stream, mode, ends);

    uint8_t sets[2][PL_BLOCK_PIXELS];
    read_weights(&stream, mode->index_bits, parts, sets[0]);
    if (mode->second_index_bits) {
        read_weights(&stream, mode->second_index_bits, parts, sets[1]);
    } else {
        memcpy(sets[1], sets[0], sizeof sets[1]);
    }

    unsigned subset_bits = mode->subsets - 1U;
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        size_t subset = parts.subsets >> subset_bits * i & ((1U << subset_bits) - 1);
        uint8_t *pixel = tile->pixels[i];
        for (unsigned c = 0; c < 4; c++) {
            int weight = sets[swap ^ (c == 3)][i];
            int sum = (64 - weight) * ends[2 * subset][c] + weight * ends[2 * subset + 1][c];
            pixel[c] = (uint8_t)((sum + 32) >> 6);
        }
        if (rotation) {
            uint8_t alpha = pixel[3];
            pixel[3] = pixel[rotation - 1];
            pixel[rotation - 1] = alpha;
        }
    }
}
