/* Works out the pixels of a map from its recipe. */
#ifndef PL_WRITE_IMAGES_BAKE_H
#define PL_WRITE_IMAGES_BAKE_H

#include "write/images/bands.h"
#include "write/images/recipe.h"

uint64_t pl_count_baked_pixels(const plinth_scene *scene, const pl_recipe *wanted);

/* Its pixels are a new block. */
pl_picture pl_bake_map(const pl_image_task *task, const plinth_scene *scene,
                       const pl_recipe *wanted);

#endif
