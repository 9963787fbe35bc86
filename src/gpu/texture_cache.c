/* Uploads each image once, and makes the neutral textures of empty slots. */
#include "texture_cache.h"

#include "materials.h"

const uint8_t pl_gpu_neutral_pixels[PL_NEUTRAL_COUNT][4] = {
    [PL_NEUTRAL_WHITE] = {255, 255, 255, 255},
    [PL_NEUTRAL_FLAT] = {128, 128, 255, 255},
    [PL_NEUTRAL_BLACK] = {0, 0, 0, 255},
    [PL_NEUTRAL_CLEAR] = {0, 0, 0, 0},
    [PL_NEUTRAL_ALONG_TANGENT] = {255, 128, 255, 255}};

/* What has become of one image. */
typedef struct pl_gpu_image_textures {
    const void *by_color_space[2];
    const char *problem; /* if the GPU can't take it */
    const void *stand_ins[PL_NEUTRAL_COUNT];
} pl_gpu_image_textures;

bool pl_gpu_start_cache(pl_load *upload, const plinth_scene *scene, pl_gpu_texture_maker maker,
                        bool no_srgb, pl_gpu_texture_cache *cache) {
    *cache = (pl_gpu_texture_cache){.upload = upload, .maker = maker, .no_srgb = no_srgb};
    cache->images = PL_GPU_NEW(upload, pl_gpu_image_textures, scene->image_count);
    return cache->images != NULL;
}

static const void *neutral_texture(pl_gpu_texture_cache *cache, pl_neutral_texel kind) {
    if (!cache->neutrals[kind]) {
        const plinth_image_level level = {pl_gpu_neutral_pixels[kind], 4, 4, 1, 1};
        const plinth_image_level *levels[] = {&level};
        const plinth_image image = {.index = SIZE_MAX,
                                    .width = 1,
                                    .height = 1,
                                    .format = PLINTH_PIXELS_RGBA8,
                                    .level_count = 1,
                                    .levels = levels};
        const char *problem = NULL;
        cache->neutrals[kind] =
            cache->maker.make(cache->maker.context, &image, PLINTH_COLOR_SPACE_DATA, &problem);
        if (problem) {
            pl_gpu_fail(cache->upload, PLINTH_ERROR_DATA,
                        "the driver refused a texture of one pixel");
        }
    }
    return cache->neutrals[kind];
}

static const void *stand_in(pl_gpu_texture_cache *cache, size_t image_index,
                            pl_neutral_texel kind) {
    pl_gpu_image_textures *made = &cache->images[image_index];
    if (!made->stand_ins[kind] && neutral_texture(cache, kind)) {
        made->stand_ins[kind] = cache->maker.stand_in(cache->maker.context, cache->neutrals[kind],
                                                      image_index, made->problem);
    }
    return made->stand_ins[kind];
}

const void *pl_gpu_texture_for(pl_gpu_texture_cache *cache, const plinth_texture *use,
                               plinth_slot slot) {
    if (!pl_gpu_has_pixels(use)) {
        return neutral_texture(cache, pl_material_slots[slot].neutral);
    }
    pl_gpu_image_textures *made = &cache->images[use->image->index];
    bool srgb = use->color_space == PLINTH_COLOR_SPACE_SRGB && !cache->no_srgb;
    if (!made->by_color_space[srgb] && !made->problem) {
        made->by_color_space[srgb] =
            cache->maker.make(cache->maker.context, use->image, use->color_space, &made->problem);
    }
    return made->by_color_space[srgb] || !made->problem
               ? made->by_color_space[srgb]
               : stand_in(cache, use->image->index, pl_material_slots[slot].neutral);
}
