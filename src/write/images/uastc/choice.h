/* What the steps of the UASTC encoder hand each other. */
#ifndef PL_WRITE_IMAGES_UASTC_CHOICE_H
#define PL_WRITE_IMAGES_UASTC_CHOICE_H

#include "image/blocks/basis/uastc.h"
#include "image/blocks/basis/uastc_block.h"

/* A block's pixels with a channel to a row, so that compilers can work on many at once. */
typedef struct pl_uastc_pixels {
    int16_t values[4][PL_BLOCK_PIXELS];
    unsigned channel_count; /* 3 if all are opaque */
    bool is_grey;
} pl_uastc_pixels;

/* One way to encode a block. */
typedef struct pl_uastc_choice {
    unsigned mode;
    unsigned pattern;                    /* in pl_uastc_patterns, if there are several subsets */
    unsigned second_plane;               /* the channel that has it, if the mode has two */
    uint8_t ends[3][2][4];               /* from 0 to 255, by subset, end and channel */
    uint8_t weights[2][PL_BLOCK_PIXELS]; /* as stored, by plane */
    unsigned error;                      /* the sum of the squares */
} pl_uastc_choice;

static inline unsigned pl_uastc_subset_of(const pl_uastc_choice *choice, unsigned pixel) {
    return pl_uastc_modes[choice->mode].subsets > 1
               ? pl_uastc_patterns[choice->pattern].subsets >> 2 * pixel & 3
               : 0;
}

static inline unsigned pl_uastc_plane_of(const pl_uastc_choice *choice, unsigned channel) {
    return pl_uastc_modes[choice->mode].planes == 2 && channel == choice->second_plane;
}

/* The sum of the squared differences in the first `channel_count` channels. */
static inline unsigned pl_tile_error(const pl_tile *a, const pl_tile *b, unsigned channel_count) {
    const uint8_t *first = (const uint8_t *)a, *second = (const uint8_t *)b;
    int sum = 0;
    for (unsigned i = 0; i < sizeof *a; i++) {
        sum += (first[i] - second[i]) * (first[i] - second[i]);
    }
    for (unsigned i = 3; channel_count == 3 && i < sizeof *a; i += 4) {
        sum -= (first[i] - second[i]) * (first[i] - second[i]);
    }
    return (unsigned)sum;
}

#endif
