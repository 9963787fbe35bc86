/* BC7's modes and partitions, for reading and writing its blocks. */
#ifndef PL_IMAGE_BLOCKS_CODES_BC7_H
#define PL_IMAGE_BLOCKS_CODES_BC7_H

#include <stdint.h>

typedef struct pl_bc7_mode {
    uint8_t subsets;
    uint8_t partition_bits, rotation_bits, swap_bits;
    uint8_t color_bits, alpha_bits;
    uint8_t ends_per_low_bit; /* how many ends share one more, lowest, bit; 0 if there is none */
    uint8_t index_bits, second_index_bits;
} pl_bc7_mode;

static const pl_bc7_mode pl_bc7_modes[8] = {
    {3, 4, 0, 0, 4, 0, 1, 3, 0}, {2, 6, 0, 0, 6, 0, 2, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 2, 0},
};

/* An anchor is the pixel of a subset whose index has its high bit left out, as zero. That of the
 * first subset is always pixel 0. */
typedef struct pl_bc7_partition {
    uint32_t subsets; /* of each pixel, lowest bits first: one bit for two subsets, two for three */
    uint8_t anchors[2];
} pl_bc7_partition;

/* For two subsets and for three. */
extern const pl_bc7_partition pl_bc7_halves[64], pl_bc7_thirds[64];

#endif
