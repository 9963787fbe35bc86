/* Settles a GLB's images, samplers and textures, and which of them each material uses. */
#ifndef APP_GLB_MAPS_H
#define APP_GLB_MAPS_H

#include "glb/encode.h"

enum {
    GLB_WRAP_MODES = PLINTH_WRAP_MIRROR + 1,
    GLB_FILTERS = PLINTH_FILTER_NONE + 1,
    GLB_SAMPLERS = GLB_WRAP_MODES * GLB_WRAP_MODES * GLB_FILTERS * GLB_FILTERS * GLB_FILTERS
};

typedef struct glb_sampler {
    plinth_wrap wrap_u, wrap_v;
    plinth_filter mag_filter, min_filter, mip_filter;
} glb_sampler;

/* In glTF, a texture is a pair of an image and a sampler. */
typedef struct glb_texture {
    size_t image, sampler;
} glb_texture;

typedef struct glb_map {
    const plinth_texture *lead; /* NULL if the material lacks this map */
    size_t texture;
    bool is_from_heights; /* so its strength is in its pixels */
} glb_map;

typedef struct glb_maps {
    glb_map (*of_material)[MAP_COUNT];
    glb_image *images;
    size_t image_count;
    glb_texture *textures;
    size_t texture_count;
    glb_sampler samplers[GLB_SAMPLERS];
    size_t sampler_count;
} glb_maps;

/* Warns of what is left out, and reports a failure. Free the maps in either case. */
bool make_glb_maps(glb_maps *maps, const plinth_scene *scene, const plinth_options *limits,
                   const char *model_name);
void free_glb_maps(glb_maps *maps);

#endif
