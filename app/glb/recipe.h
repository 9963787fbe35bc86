/* How each of glTF's maps is made from a material's textures. glTF fixes which channel
 * holds what, so one map may draw on several images. */
#ifndef APP_GLB_RECIPE_H
#define APP_GLB_RECIPE_H

#include <plinth/plinth.h>

typedef enum gltf_map {
    MAP_BASE_COLOR,
    MAP_METALLIC_ROUGHNESS,
    MAP_NORMAL,
    MAP_OCCLUSION,
    MAP_EMISSIVE,
    MAP_SPECULAR_COLOR,
    MAP_SPECULAR_WEIGHT,
    MAP_COUNT
} gltf_map;

/* glTF fixes each map's colour space too, and a texture may be in the other. */
typedef enum transfer {
    TRANSFER_NONE,
    TRANSFER_TO_SRGB,
    TRANSFER_TO_LINEAR
} transfer;

/* Where one channel of a map comes from. */
typedef struct ingredient {
    uint32_t image_number; /* the index in the scene plus 1; 0 if any value will do */
    plinth_channel channel;
    float bias, gain;
    float from_map[6]; /* a 3x2 matrix from the map's uvs to the image's */
    plinth_wrap wrap_u, wrap_v;
    transfer transfer;
} ingredient;

enum {
    ALPHA_FACTOR = 4 /* after red, green, blue and alpha comes what multiplies alpha */
};

/* Recipes have no pointers or padding, so memcmp orders them the same way in every run. */
typedef struct recipe {
    ingredient channels[ALPHA_FACTOR + 1];
    float steepness; /* if it is not 0, channel 0 holds heights, to be turned into normals */
} recipe;

typedef struct map_source {
    recipe recipe;
    const plinth_texture *lead; /* gives the map its uv set, transform and sampler; NULL: no map */
    uint32_t slots;             /* a bit for each slot that it takes in */
    bool is_approximate;        /* its images don't line up, or don't repeat together */
} map_source;

map_source find_map_source(const plinth_material *material, gltf_map map);

/* The image that the recipe takes just as it is, or NULL if pixels must change. */
const plinth_image *unchanged_image(const plinth_scene *scene, const recipe *wanted);

#endif
