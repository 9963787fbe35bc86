/* Turns one UASTC block into pixels, or into a block of another format. Each function returns false
 * if the block is invalid. */
#ifndef PL_IMAGE_BLOCKS_UASTC_H
#define PL_IMAGE_BLOCKS_UASTC_H

#include "image/blocks/codes/codes.h"

#include <stdbool.h>

#define PL_UASTC_BLOCK_SIZE 16

bool pl_decode_uastc(const uint8_t *block, pl_tile *tile);
bool pl_uastc_to_astc(const uint8_t *block, uint8_t *out); /* without loss */
bool pl_uastc_to_bc7(const uint8_t *block, uint8_t *out);

/* These follow the hints in a valid block, whose pixels are `tile`. */
uint64_t pl_uastc_to_etc1(const uint8_t *block, const pl_tile *tile, bool is_srgb);
uint64_t pl_uastc_to_eac_alpha(const uint8_t *block, const pl_tile *tile);

#endif
