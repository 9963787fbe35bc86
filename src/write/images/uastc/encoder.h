/* Encodes a block of 4x4 pixels as UASTC. See image/blocks/basis/uastc_block.h for the format.
 *
 *     shortlist.c   estimates the error of every mode and pattern, and keeps the likeliest few
 *     fit.c         finds the ends and weights for each of those
 *     pack.c        writes the bits of the best
 *     hints.c       adds what transcoders need to make ETC and BC1 quickly
 *
 * It is plain C whose loops compilers turn into vectors. Sums are of whole numbers or in a fixed
 * order, so every processor gives the same bytes. */
#ifndef PL_WRITE_IMAGES_UASTC_ENCODER_H
#define PL_WRITE_IMAGES_UASTC_ENCODER_H

#include "write/images/uastc/fit.h"
#include "write/images/uastc/shortlist.h"

/* Tables that any number of threads may read. */
typedef struct pl_uastc_encoder {
    pl_uastc_range ranges[PL_UASTC_RESERVED]; /* by mode */
    pl_uastc_subsets subsets;
} pl_uastc_encoder;

void pl_prepare_uastc_encoder(pl_uastc_encoder *encoder);

/* Writes PL_UASTC_BLOCK_SIZE bytes. */
void pl_encode_uastc(const pl_uastc_encoder *encoder, const pl_tile *tile, uint8_t *block);

#endif
