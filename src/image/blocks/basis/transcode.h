/* Basis Universal: textures that are stored once, as ETC1S or UASTC, and become whichever
 * compressed format a device takes, or else RGBA8. */
#ifndef PL_IMAGE_BLOCKS_BASIS_TRANSCODE_H
#define PL_IMAGE_BLOCKS_BASIS_TRANSCODE_H

#include "image/blocks/files/container.h"

/* Gives the image its format and levels. Fails as a codec's steps do. */
bool pl_transcode_basis(pl_decoding *decoding, const pl_container *container);

#endif
