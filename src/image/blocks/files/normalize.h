#ifndef PL_IMAGE_BLOCKS_NORMALIZE_H
#define PL_IMAGE_BLOCKS_NORMALIZE_H

#include "image/blocks/codes/codes.h"
#include "image/blocks/files/container.h"

/* With a part-filled last row of blocks, pixels would have to move from one block to another. */
static inline bool pl_flips_as_blocks(uint32_t height) {
    return height <= PL_BLOCK_SIDE || height % PL_BLOCK_SIDE == 0;
}

/* Brings levels that are as the file has them to plinth's conventions: the top left pixel first,
 * channels in order and alpha not premultiplied. It decompresses blocks only if it must. */
bool pl_normalize_levels(pl_decoding *decoding, const pl_container *container);

#endif
