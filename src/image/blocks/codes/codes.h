/* Decoders for one block of 4x4 pixels, after the Khronos Data Format Specification. Each sets all
 * 16 pixels, row by row. One channel becomes grey, and two become a normal with its z. */
#ifndef PL_IMAGE_BLOCKS_CODES_H
#define PL_IMAGE_BLOCKS_CODES_H

#include "base/compiler.h"

#include <math.h>

#define PL_BLOCK_SIDE 4
#define PL_BLOCK_PIXELS 16

typedef struct pl_tile {
    uint8_t pixels[PL_BLOCK_PIXELS][4];
} pl_tile;

typedef void pl_block_decoder(const uint8_t *block, pl_tile *tile);

pl_block_decoder pl_decode_bc1, pl_decode_bc2, pl_decode_bc3;
pl_block_decoder pl_decode_bc4, pl_decode_bc4_signed, pl_decode_bc5, pl_decode_bc5_signed;
pl_block_decoder pl_decode_bc7;
pl_block_decoder pl_decode_etc2_rgb, pl_decode_etc2_rgb_a1, pl_decode_etc2_rgba;
pl_block_decoder pl_decode_eac_r11, pl_decode_eac_rg11;

/* Widens 4 to 8 bits to a byte by repeating the high ones. */
static inline uint8_t pl_widen(unsigned value, unsigned bits) {
    return (uint8_t)(value << (8 - bits) | value >> (2 * bits - 8));
}

/* The blue that gives a normal with this red and green unit length. */
static inline uint8_t pl_normal_blue(uint8_t red, uint8_t green) {
    int x = 2 * red - 255;
    int y = 2 * green - 255;
    return (uint8_t)(sqrtf((float)PL_MAX(255 * 255 - x * x - y * y, 0)) / 2 + 128);
}

static inline void pl_complete_grey(pl_tile *tile) {
    for (int i = 0; i < PL_BLOCK_PIXELS; i++) {
        uint8_t *pixel = tile->pixels[i];
        pixel[1] = pixel[2] = pixel[0];
        pixel[3] = 255;
    }
}

static inline void pl_complete_normals(pl_tile *tile) {
    for (int i = 0; i < PL_BLOCK_PIXELS; i++) {
        uint8_t *pixel = tile->pixels[i];
        pixel[2] = pl_normal_blue(pixel[0], pixel[1]);
        pixel[3] = 255;
    }
}

#endif
