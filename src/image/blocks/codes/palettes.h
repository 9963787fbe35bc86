/* The values that a block's indices choose between, for decoders and encoders alike. */
#ifndef PL_IMAGE_BLOCKS_CODES_PALETTES_H
#define PL_IMAGE_BLOCKS_CODES_PALETTES_H

#include "image/blocks/codes/codes.h"

#include <stdbool.h>

static inline uint8_t pl_clamp_byte(int value) {
    return (uint8_t)(value < 0 ? 0 : PL_MIN(value, 255));
}

/* For BC1: the value that is 0 to 3 thirds of the way from `first` to `second`. */
static inline int pl_bc1_mix(int first, int second, int thirds) {
    return (int)((unsigned)((3 - thirds) * first + thirds * second + 1) / 3);
}

/* Ends that are not `falling` trade two of the eight values for the two extremes. */
static inline void pl_bc4_palette(int first, int second, bool falling, uint8_t palette[8]) {
    palette[0] = (uint8_t)first;
    palette[1] = (uint8_t)second;
    palette[6] = 0;
    palette[7] = 255;
    if (falling) {
        for (int i = 1; i < 7; i++) {
            palette[1 + i] = (uint8_t)(((7 - i) * first + i * second + 3) / 7);
        }
    } else {
        for (int i = 1; i < 5; i++) {
            palette[1 + i] = (uint8_t)(((5 - i) * first + i * second + 2) / 5);
        }
    }
}

/* How far each of ETC1's tables brightens or darkens a colour: a little, and a lot. */
static const uint8_t pl_etc1_steps[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                            {18, 60}, {24, 80}, {33, 106}, {47, 183}};

/* The same for the four steps in rising order. */
static inline int pl_etc1_step(unsigned table, unsigned rank) {
    int size = pl_etc1_steps[table][rank == 0 || rank == 3];
    return rank < 2 ? -size : size;
}

/* In each of EAC's tables, indices 0 to 3 step down by these, and 4 to 7 step up by one less. */
static const uint8_t pl_eac_steps[16][4] = {
    {3, 6, 9, 15}, {3, 7, 10, 13}, {2, 5, 8, 13}, {2, 4, 6, 13}, {3, 6, 8, 12}, {3, 7, 9, 11},
    {4, 7, 8, 11}, {3, 5, 8, 11},  {2, 6, 8, 10}, {2, 5, 8, 10}, {2, 4, 8, 10}, {2, 5, 7, 10},
    {3, 4, 7, 10}, {1, 2, 3, 10},  {4, 6, 8, 9},  {3, 5, 7, 9},
};

static inline int pl_eac_step(unsigned table, unsigned index) {
    int size = pl_eac_steps[table][index % 4];
    return index < 4 ? -size : size - 1;
}

#endif
