/* Works out the pixels of a map from its recipe. */
#ifndef APP_GLB_BAKE_H
#define APP_GLB_BAKE_H

#include "glb/recipe.h"

typedef struct baked_map {
    uint8_t *rgba; /* for the caller to free; NULL if memory ran out */
    uint32_t width, height;
} baked_map;

uint64_t count_baked_pixels(const plinth_scene *scene, const recipe *wanted);
baked_map bake_map(const plinth_scene *scene, const recipe *wanted);

#endif
