/* BC1 to BC5 are made of two kinds of 8-byte part. Each has two end values, and for every pixel an
 * index to a point between them. */
#include "image/blocks/codes/palettes.h"

static void unpack_565(unsigned color, uint8_t pixel[4]) {
    pixel[0] = pl_widen(color >> 11, 5);
    pixel[1] = pl_widen(color >> 5 & 63, 6);
    pixel[2] = pl_widen(color & 31, 5);
    pixel[3] = 255;
}

/* In BC1 alone, ends in rising order trade one of the four colours for transparent black. */
static void decode_colors(const uint8_t *part, bool may_cut_out, pl_tile *tile) {
    uint64_t bits = pl_load_u64(part);
    unsigned first = bits & 0xffff;
    unsigned second = bits >> 16 & 0xffff;
    uint8_t palette[4][4] = {{0}};
    unpack_565(first, palette[0]);
    unpack_565(second, palette[1]);
    for (int c = 0; c < 4; c++) {
        if (may_cut_out && first <= second) {
            palette[2][c] = (uint8_t)((palette[0][c] + palette[1][c] + 1) / 2);
        } else {
            palette[2][c] = (uint8_t)pl_bc1_mix(palette[0][c], palette[1][c], 1);
            palette[3][c] = (uint8_t)pl_bc1_mix(palette[0][c], palette[1][c], 2);
        }
    }
    for (int i = 0; i < PL_BLOCK_PIXELS; i++) {
        memcpy(tile->pixels[i], palette[bits >> (32 + 2 * i) & 3], 4);
    }
}

/* Takes -127 to 127 onto 0 to 255, as normal maps store them. -128 means -127. */
static int unsign(uint8_t byte) {
    int raised = byte ^ 0x80;
    return (PL_MAX(raised - 1, 0) * 255 + 127) / 254;
}

static void decode_channel(const uint8_t *part, bool is_signed, int channel, pl_tile *tile) {
    int first = is_signed ? unsign(part[0]) : part[0];
    int second = is_signed ? unsign(part[1]) : part[1];
    int sign_bit = is_signed ? 0x80 : 0;
    uint8_t palette[8];
    pl_bc4_palette(first, second, (part[0] ^ sign_bit) > (part[1] ^ sign_bit), palette);
    uint64_t indices = pl_load_u64(part) >> 16;
    for (int i = 0; i < PL_BLOCK_PIXELS; i++) {
        tile->pixels[i][channel] = palette[indices >> 3 * i & 7];
    }
}

void pl_decode_bc1(const uint8_t *block, pl_tile *tile) {
    decode_colors(block, true, tile);
}

void pl_decode_bc2(const uint8_t *block, pl_tile *tile) {
    decode_colors(block + 8, false, tile);
    uint64_t alphas = pl_load_u64(block);
    for (int i = 0; i < PL_BLOCK_PIXELS; i++) {
        tile->pixels[i][3] = pl_widen(alphas >> 4 * i & 15, 4);
    }
}

void pl_decode_bc3(const uint8_t *block, pl_tile *tile) {
    decode_colors(block + 8, false, tile);
    decode_channel(block, false, 3, tile);
}

void pl_decode_bc4(const uint8_t *block, pl_tile *tile) {
    decode_channel(block, false, 0, tile);
    pl_complete_grey(tile);
}

void pl_decode_bc4_signed(const uint8_t *block, pl_tile *tile) {
    decode_channel(block, true, 0, tile);
    pl_complete_grey(tile);
}

void pl_decode_bc5(const uint8_t *block, pl_tile *tile) {
    decode_channel(block, false, 0, tile);
    decode_channel(block + 8, false, 1, tile);
    pl_complete_normals(tile);
}

void pl_decode_bc5_signed(const uint8_t *block, pl_tile *tile) {
    decode_channel(block, true, 0, tile);
    decode_channel(block + 8, true, 1, tile);
    pl_complete_normals(tile);
}
