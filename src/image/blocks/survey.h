#ifndef PL_IMAGE_BLOCKS_SURVEY_H
#define PL_IMAGE_BLOCKS_SURVEY_H

#include "image/codec.h"

/* Sets the alpha mode and relief of an image that is not RGBA8, decoding as little as it can. BC6H
 * and ASTC count as opaque heights. False if the load failed. */
bool pl_survey_blocks(pl_decoding *decoding);

/* What an image of any format covers when its brightness is taken for alpha. It may fail the load.
 */
plinth_alpha_mode pl_survey_brightness(const pl_decoding *decoding);

#endif
