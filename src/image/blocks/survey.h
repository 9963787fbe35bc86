#ifndef PL_IMAGE_BLOCKS_SURVEY_H
#define PL_IMAGE_BLOCKS_SURVEY_H

#include "image/blocks/codes/codes.h"
#include "image/codec.h"

#define PL_SAMPLED_BLOCKS 256

/* Which of `count` blocks to sample. Steps of a large prime fall in with no pattern in a picture.
 */
static inline size_t pl_sampled_block(size_t sample, size_t count) {
    return (size_t)((uint64_t)sample * 2654435761U % count);
}

plinth_relief pl_relief_of_tiles(const pl_tile tiles[PL_SAMPLED_BLOCKS]);

/* Decodes blocks from all over an image whose format has a decoder, and judges it by them. */
plinth_relief pl_sample_relief(const plinth_image *image, pl_tile tiles[PL_SAMPLED_BLOCKS]);

/* Sets the alpha mode and relief of an image that is not RGBA8, decoding as little as it can. BC6H
 * and ASTC count as opaque heights. False if the load failed. */
bool pl_survey_blocks(pl_decoding *decoding);

/* What an image of any format covers when its brightness is taken for alpha. It may fail the load.
 */
plinth_alpha_mode pl_survey_brightness(const pl_decoding *decoding);

#endif
