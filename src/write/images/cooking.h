/* What options.textures and options.max_texture_size ask of each image. */
#ifndef PL_WRITE_IMAGES_COOKING_H
#define PL_WRITE_IMAGES_COOKING_H

#include "write/images/encode.h"

/* Fails the write if this build lacks the library for an encoding. */
bool pl_require_encoder(pl_load *load, plinth_textures encoding);

/* Of the images that a texture offers beside `image`, the one to make the wanted encoding from.
 * NULL if they all stay as they are. */
const plinth_image *pl_choose_source(const plinth_write_options *options,
                                     const plinth_texture *offering, const plinth_image *image,
                                     pl_image_role role);

/* Sets a plan's fields for cooking. Returns a number below PL_ROLE_COUNT that is
 * the same for the uses of one image that can share the result. */
unsigned pl_plan_cooking(const plinth_write_options *options, pl_image_plan *plan);

/* The size that a picture is written with. */
pl_picture pl_cooked_size(const pl_image_plan *plan, const pl_picture *picture);

/* For an image that went in as it is, though the options ask otherwise. */
void pl_warn_if_not_cooked(pl_load *load, const plinth_write_options *options,
                           const pl_image_plan *plan);

#endif
