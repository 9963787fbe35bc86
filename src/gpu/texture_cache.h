/* Finds the texture for a slot, having each image uploaded once for each colour space in which it
 * is used. A texture is the graphics API's own record, which the cache never looks into. */
#ifndef PLINTH_GPU_TEXTURE_CACHE_H
#define PLINTH_GPU_TEXTURE_CACHE_H

#include "scene/material_table.h"
#include "upload.h"

/* The one RGBA8 pixel of each neutral texture. */
extern const uint8_t pl_gpu_neutral_pixels[PL_NEUTRAL_COUNT][4];

/* The most textures that the cache asks for, for a scene. */
#define PL_GPU_MOST_TEXTURES(scene)                                                                \
    (PL_NEUTRAL_COUNT + (2 + PL_NEUTRAL_COUNT) * (scene)->image_count)

/* Each returns NULL if the upload fails. */
typedef struct pl_gpu_texture_maker {
    /* A neutral image's index is SIZE_MAX. If the GPU can't take the image, that is no failure:
     * this returns NULL and stores a problem. */
    const void *(*make)(void *context, const plinth_image *image, plinth_color_space color_space,
                        const char **problem);
    /* A neutral texture, under a record that says which image it replaces and why. */
    const void *(*stand_in)(void *context, const void *neutral, size_t image_index,
                            const char *problem);
    void *context;
} pl_gpu_texture_maker;

typedef struct pl_gpu_texture_cache {
    pl_load *upload;
    pl_gpu_texture_maker maker;
    bool no_srgb;
    const void *neutrals[PL_NEUTRAL_COUNT];
    struct pl_gpu_image_textures *images;
} pl_gpu_texture_cache;

bool pl_gpu_start_cache(pl_load *upload, const plinth_scene *scene, pl_gpu_texture_maker maker,
                        bool no_srgb, pl_gpu_texture_cache *cache);

/* `use` may be NULL. */
const void *pl_gpu_texture_for(pl_gpu_texture_cache *cache, const plinth_texture *use,
                               plinth_slot slot);

#endif
