#ifndef PL_IMAGE_BLOCKS_NORMALIZE_H
#define PL_IMAGE_BLOCKS_NORMALIZE_H

#include "image/blocks/files/container.h"

/* Brings levels that are as the file has them to plinth's conventions: the top left pixel first,
 * channels in order and alpha not premultiplied. It decompresses blocks only if it must. */
bool pl_normalize_levels(pl_decoding *decoding, const pl_container *container);

#endif
