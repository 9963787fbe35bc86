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

/* Copies a tile to (x, y) in a face of RGBA8. At the right and bottom, part may lie outside. */
static inline void pl_place_tile(const pl_tile *tile, const plinth_image_level *level,
                                 uint8_t *face, size_t x, size_t y) {
    size_t stride = level->row_size;
    uint8_t *place = face + y * stride + 4 * x;
    if (PL_LIKELY(level->width - x >= PL_BLOCK_SIDE && level->height - y >= PL_BLOCK_SIDE)) {
        PL_UNROLLED
        for (size_t row = 0; row < PL_BLOCK_SIDE; row++) {
            memcpy(place + row * stride, tile->pixels[row * PL_BLOCK_SIDE], 4 * PL_BLOCK_SIDE);
        }
        return;
    }
    for (size_t row = 0; row < PL_MIN(level->height - y, PL_BLOCK_SIDE); row++) {
        memcpy(place + row * stride, tile->pixels[row * PL_BLOCK_SIDE],
               4 * PL_MIN(level->width - x, PL_BLOCK_SIDE));
    }
}

/* Those of options.device_formats that can hold an image of this size in such blocks. */
uint64_t pl_formats_for_size(const pl_decoding *decoding, uint32_t block_width,
                             uint32_t block_height);

/* Whether the options ask for RGBA8 in place of the image's format. */
bool pl_must_decompress(const pl_decoding *decoding);

/* NULL for BC6H, ASTC and the formats that are not compressed. */
pl_block_decoder *pl_find_block_decoder(plinth_pixel_format format);

/* One level of a format that has a decoder or holds floats, as a new level of RGBA8. Floats are
 * linear, and are encoded if the image is sRGB. NULL if the load failed. */
const plinth_image_level *pl_decompress_level(const pl_decoding *decoding, size_t index);

/* Does that to all levels, in their place. Other formats are left as they are. */
bool pl_decompress_blocks(pl_decoding *decoding);

#endif
