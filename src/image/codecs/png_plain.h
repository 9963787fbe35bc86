/* A faster way through the PNGs that most textures are: 8-bit grey or colour, not interlaced. */
#ifndef PL_IMAGE_CODECS_PNG_PLAIN_H
#define PL_IMAGE_CODECS_PNG_PLAIN_H

#include "image/codec.h"

/* Fills the level, which is allocated already. False, with no fault set, for a file of any other
 * kind or with anything amiss: the general decoder then reads it, or says what is wrong. */
bool pl_try_plain_png(pl_decoding *decoding);

#endif
