/* Encodes RGBA8 pixels, top row first, as PNG. Channels that say nothing are left out: alpha if
 * all is opaque, and colour if all is grey. The same pixels give the same bytes. */
#ifndef PL_WRITE_IMAGES_PNG_H
#define PL_WRITE_IMAGES_PNG_H

#include "base/span.h"
#include "write/images/picture.h"

/* `png` lasts as long as the load's scratch memory. */
bool pl_encode_png(pl_load *load, const uint8_t *rgba, uint32_t width, uint32_t height,
                   pl_span *png);

/* The same with just these channels, whatever the pixels are. Without colour, red is the grey. */
bool pl_encode_png_channels(pl_load *load, const uint8_t *rgba, uint32_t width, uint32_t height,
                            pl_used_channels used, pl_span *png);

#endif
