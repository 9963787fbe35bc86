/* How each of glTF's maps is made from a material's textures. glTF fixes which channel
 * holds what, so one map may draw on several images. */
#ifndef PL_WRITE_IMAGES_RECIPE_H
#define PL_WRITE_IMAGES_RECIPE_H

#include "scene/material_table.h"

/* glTF fixes each map's colour space too, and a texture may be in the other. */
typedef enum pl_transfer {
    PL_TRANSFER_NONE,
    PL_TRANSFER_TO_SRGB,
    PL_TRANSFER_TO_LINEAR,
    PL_TRANSFER_THROUGH_LINEAR /* from sRGB and back, since bias and gain apply to linear values */
} pl_transfer;

/* Where one channel of a map comes from. */
typedef struct pl_ingredient {
    uint32_t image_number; /* the index in the scene plus 1; 0 if any value will do */
    plinth_channel channel;
    float bias, gain;
    float from_map[6]; /* a 3x2 matrix from the map's uvs to the image's */
    plinth_wrap wrap_u, wrap_v;
    pl_transfer transfer;
} pl_ingredient;

enum {
    PL_ALPHA_FACTOR = 4 /* after red, green, blue and alpha comes what multiplies alpha */
};

/* Recipes have no pointers or padding, so their bytes can be a key. */
typedef struct pl_recipe {
    pl_ingredient channels[PL_ALPHA_FACTOR + 1];
    float steepness; /* if it is not 0, channel 0 holds heights, to be turned into normals */
} pl_recipe;

typedef struct pl_map_source {
    pl_recipe recipe;
    const plinth_texture *lead; /* gives the map its uv set, transform and sampler; NULL: no map */
    uint32_t slots;             /* a bit for each slot that it takes in */
    bool is_approximate;        /* its images don't line up, or don't repeat together */
} pl_map_source;

/* Of bytes, halves or floats. */
static inline bool pl_has_rgba(const plinth_image *image) {
    return image->levels && image->block_width == 1;
}

/* For the map under this slot's key. An image that has no pixels takes part only if it can serve
 * just as it is. */
pl_map_source pl_find_map_source(const plinth_scene *scene, const plinth_material *material,
                                 plinth_slot slot);

/* Changes a normal map's recipe so that its pixels have this strength. */
void pl_scale_normals(pl_recipe *recipe, float strength);

/* The image that the recipe takes just as it is, or NULL if pixels must change. */
const plinth_image *pl_unchanged_image(const plinth_scene *scene, const pl_recipe *wanted);

#endif
