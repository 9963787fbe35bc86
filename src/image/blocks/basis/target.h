/* Which of the device's formats a Basis image becomes. */
#ifndef PL_IMAGE_BLOCKS_BASIS_TARGET_H
#define PL_IMAGE_BLOCKS_BASIS_TARGET_H

#include "image/blocks/files/container.h"

/* Whether the rows are stored in the opposite order to the one that the caller wants. */
bool pl_must_flip(const pl_decoding *decoding, const pl_container *container);

/* RGBA8 if none of the device's formats will do. The image must have its size. */
plinth_pixel_format pl_choose_basis_target(const pl_decoding *decoding,
                                           const pl_container *container, bool shows_normals);

#endif
