/* Writes a BC7 block from end colours and indices. Pass a constant for `number`, the mode, and each
 * call is compiled for it. */
#ifndef PL_IMAGE_BLOCKS_ENCODERS_BC7_H
#define PL_IMAGE_BLOCKS_ENCODERS_BC7_H

#include "image/blocks/codes/bc7.h"
#include "image/blocks/codes/bits.h"
#include "image/blocks/codes/codes.h"

typedef struct pl_bc7_fields {
    unsigned partition, rotation;
    uint8_t ends[6][4]; /* two for each subset, with as many bits as the mode gives them */
    uint8_t low_bits[6];
    /* The first pixel's is lowest. Anchors have all their bits, and any value. */
    uint64_t indices, alpha_indices;
} pl_bc7_fields;

PL_SPECIALIZED pl_bc7_partition pl_bc7_partition_of(unsigned number, unsigned partition) {
    unsigned subsets = pl_bc7_modes[number].subsets;
    return subsets == 1   ? (pl_bc7_partition){0}
           : subsets == 2 ? pl_bc7_halves[partition]
                          : pl_bc7_thirds[partition];
}

/* An anchor's index must lack its high bit. If it has it, this inverts the indices of its subset,
 * and returns 1: the subset's ends must then be swapped. */
PL_SPECIALIZED unsigned pl_bc7_settle_anchor(uint64_t *indices, unsigned bits, unsigned anchor,
                                             uint64_t subset_mask) {
    uint64_t is_high = *indices >> (anchor * bits + bits - 1) & 1;
    *indices ^= subset_mask & (0 - is_high);
    return (unsigned)is_high;
}

/* Drops the high bit of an anchor's index, which is zero. */
PL_SPECIALIZED uint64_t pl_bc7_shorten(uint64_t indices, unsigned bits, unsigned anchor) {
    uint64_t below = indices & (((uint64_t)1 << (anchor * bits + bits - 1)) - 1);
    return below | (indices ^ below) >> 1;
}

/* Returns the indices as they are stored, and which subsets' ends to swap. */
PL_SPECIALIZED uint64_t pl_bc7_pack_indices(unsigned number, unsigned partition, uint64_t indices,
                                            unsigned swaps[3]) {
    const pl_bc7_mode *mode = &pl_bc7_modes[number];
    unsigned bits = mode->index_bits;
    pl_bc7_partition parts = pl_bc7_partition_of(number, partition);
    uint32_t subsets =
        mode->subsets == 2 ? (uint32_t)pl_spread_fields(parts.subsets, 1, 2) : parts.subsets;
    PL_FLATTENED
    for (unsigned s = 0; s < mode->subsets; s++) {
        uint64_t mask = pl_fields_equal_to(subsets, s, bits) * pl_low_bits(bits);
        swaps[s] = pl_bc7_settle_anchor(&indices, bits, s ? parts.anchors[s - 1] : 0, mask);
    }
    if (mode->subsets > 1) {
        indices = pl_bc7_shorten(indices, bits, PL_MAX(parts.anchors[0], parts.anchors[1]));
    }
    if (mode->subsets > 2) {
        indices = pl_bc7_shorten(indices, bits, PL_MIN(parts.anchors[0], parts.anchors[1]));
    }
    return pl_bc7_shorten(indices, bits, 0);
}

/* For any mode but 4. */
PL_SPECIALIZED void pl_write_bc7(unsigned number, const pl_bc7_fields *fields, uint8_t *block) {
    const pl_bc7_mode *mode = &pl_bc7_modes[number];
    unsigned swaps[3] = {0};
    unsigned alpha_swaps[3] = {0};
    uint64_t indices = pl_bc7_pack_indices(number, fields->partition, fields->indices, swaps);
    uint64_t alpha_indices =
        mode->second_index_bits ? pl_bc7_pack_indices(number, 0, fields->alpha_indices, alpha_swaps)
                                : 0;
    pl_bit_writer writer = {0};
    pl_put_bits(&writer, 1U << number, number + 1);
    pl_put_bits(&writer, fields->partition, mode->partition_bits);
    pl_put_bits(&writer, fields->rotation, mode->rotation_bits);
    unsigned channels = mode->alpha_bits ? 4 : 3;
    PL_FLATTENED
    for (unsigned c = 0; c < channels; c++) {
        const unsigned *swapped = c == 3 && mode->second_index_bits ? alpha_swaps : swaps;
        PL_FLATTENED
        for (unsigned e = 0; e < 2U * mode->subsets; e++) {
            pl_put_bits(&writer, fields->ends[e ^ swapped[e / 2]][c],
                        c < 3 ? mode->color_bits : mode->alpha_bits);
        }
    }
    PL_FLATTENED
    for (unsigned e = 0; e < 2U * mode->subsets; e++) {
        if (mode->ends_per_low_bit && e % mode->ends_per_low_bit == 0) {
            pl_put_bits(&writer, fields->low_bits[e ^ swaps[e / 2]], 1);
        }
    }
    pl_put_bits(&writer, indices, 16U * mode->index_bits - mode->subsets);
    pl_put_bits(&writer, alpha_indices, 0);
    pl_store_block(writer.low, writer.high, block);
}

#endif
