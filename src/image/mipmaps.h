/* Makes an image's smaller levels. */
#ifndef PL_IMAGE_MIPMAPS_H
#define PL_IMAGE_MIPMAPS_H

#include "base/load.h"

/* Does nothing to an image that is compressed or has several levels. False if the load failed. */
bool pl_add_mipmaps(pl_load *load, plinth_image *image);

#endif
