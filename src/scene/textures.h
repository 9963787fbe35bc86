/* What passes between materials and their images, before and after those are read. */
#ifndef PL_SCENE_TEXTURES_H
#define PL_SCENE_TEXTURES_H

#include "image/batch.h"
#include "scene/materials.h"

/* Applies `fallback_texture`, and starts a batch that knows how each image is used. */
bool pl_plan_textures(pl_materials *materials, pl_image_batch *batch);

/* Sets what only the images can tell: colour spaces, alpha modes, and the channels of opacity
 * maps. Applies the `alpha` option. False if the load failed. */
bool pl_settle_textures(pl_materials *materials, const pl_image_batch *batch);

#endif
