/* What a Basis image holds, and which of the device's formats it becomes. */
#ifndef PL_IMAGE_BLOCKS_BASIS_TARGET_H
#define PL_IMAGE_BLOCKS_BASIS_TARGET_H

#include "image/blocks/files/container.h"

/* What the pixels tell. Going by the header alone, they are as it says. */
typedef struct pl_basis_content {
    bool has_alpha, shows_normals;
} pl_basis_content;

/* Whether the rows are stored in the opposite order to the one that the caller wants. */
bool pl_must_flip(const pl_decoding *decoding, const pl_container *container);

/* RGBA8 if none of the device's formats will do. The image must have its size. */
plinth_pixel_format pl_choose_basis_target(const pl_decoding *decoding,
                                           const pl_container *container, pl_basis_content content);

#endif
