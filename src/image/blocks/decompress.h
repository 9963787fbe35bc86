/* Turns compressed blocks, halves and floats into RGBA8. */
#ifndef PL_IMAGE_BLOCKS_DECOMPRESS_H
#define PL_IMAGE_BLOCKS_DECOMPRESS_H

#include "image/blocks/codes/codes.h"
#include "image/codec.h"

static inline bool pl_holds_floats(plinth_pixel_format format) {
    return format == PLINTH_PIXELS_RGBA16F || format == PLINTH_PIXELS_RGBA32F;
}

static inline bool pl_has_two_channels(plinth_pixel_format format) {
    return format == PLINTH_PIXELS_BC5 || format == PLINTH_PIXELS_BC5_SIGNED ||
           format == PLINTH_PIXELS_EAC_RG11;
}

/* NULL for BC6H, ASTC and the formats that are not compressed. */
pl_block_decoder *pl_find_block_decoder(plinth_pixel_format format);

/* One level of a format that has a decoder or holds floats, as a new level of RGBA8. Floats are
 * linear, and are encoded if the image is sRGB. NULL if the load failed. */
const plinth_image_level *pl_decompress_level(const pl_decoding *decoding, size_t index);

/* Does that to all levels, in their place. Other formats are left as they are. */
bool pl_decompress_blocks(pl_decoding *decoding);

#endif
