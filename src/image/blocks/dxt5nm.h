/* DXT5nm: a normal map in BC3 with x in alpha and y in green, which keep more precision. */
#ifndef PL_IMAGE_BLOCKS_DXT5NM_H
#define PL_IMAGE_BLOCKS_DXT5NM_H

#include "image/codec.h"

/* Turns such an image into an ordinary normal map in RGBA8, and leaves any other alone. False if
 * the load failed. */
bool pl_unpack_dxt5nm(pl_decoding *decoding);

#endif
