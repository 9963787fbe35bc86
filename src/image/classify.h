/* What an image's pixels say about how to use it. For RGBA8; only the largest level counts. */
#ifndef PL_IMAGE_CLASSIFY_H
#define PL_IMAGE_CLASSIFY_H

#include <plinth/plinth.h>

/* How to draw a surface whose opacity is this channel: red, green, blue or alpha. */
plinth_alpha_mode pl_classify_coverage(const plinth_image *image, plinth_channel channel);

plinth_relief pl_classify_relief(const plinth_image *image);

#endif
