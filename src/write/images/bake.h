/* Works out the pixels of a map from its recipe. */
#ifndef PL_WRITE_IMAGES_BAKE_H
#define PL_WRITE_IMAGES_BAKE_H

#include "base/load.h"
#include "write/images/recipe.h"

typedef struct pl_baked_map {
    uint8_t *rgba; /* a new block; NULL if the write failed */
    uint32_t width, height;
} pl_baked_map;

uint64_t pl_count_baked_pixels(const plinth_scene *scene, const pl_recipe *wanted);
pl_baked_map pl_bake_map(pl_load *load, const plinth_scene *scene, const pl_recipe *wanted);

#endif
