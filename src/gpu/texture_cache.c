/* Uploads each image once, and makes the neutral textures of empty slots. */
#include "texture_cache.h"

#include "materials.h"

typedef enum neutral {
    WHITE,
    FLAT,
    BLACK,
    CLEAR
} neutral;

static const uint8_t neutral_pixels[PL_GPU_NEUTRAL_COUNT][4] = {[WHITE] = {255, 255, 255, 255},
                                                                [FLAT] = {128, 128, 255, 255},
                                                                [BLACK] = {0, 0, 0, 255},
                                                                [CLEAR] = {0, 0, 0, 0}};

/* What has become of one image. */
typedef struct pl_gpu_image_textures {
    const void *by_color_space[2];
    const char *problem; /* if the GPU can't take it */
    const void *stand_ins[PL_GPU_NEUTRAL_COUNT];
} pl_gpu_image_textures;

bool pl_gpu_start_cache(pl_load *upload, const plinth_scene *scene, pl_gpu_texture_maker maker,
                        bool no_srgb, pl_gpu_texture_cache *cache) {
    *cache = (pl_gpu_texture_cache){.upload = upload, .maker = maker, .no_srgb = no_srgb};
    cache->images = PL_GPU_NEW(upload, pl_gpu_image_textures, scene->image_count);
    return cache->images != NULL;
}

static neutral neutral_for(plinth_slot slot) {
    switch (slot) {
    case PLINTH_SLOT_NORMAL: return FLAT;
    case PLINTH_SLOT_DISPLACEMENT:
    case PLINTH_SLOT_REFLECTION: return BLACK;
    case PLINTH_SLOT_DECAL: return CLEAR;
    default: return WHITE;
    }
}

static const void *neutral_texture(pl_gpu_texture_cache *cache, neutral kind) {
    if (!cache->neutrals[kind]) {
        const plinth_image_level level = {neutral_pixels[kind], 4, 4, 1, 1};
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

static const void *stand_in(pl_gpu_texture_cache *cache, size_t image_index, neutral kind) {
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
        return neutral_texture(cache, neutral_for(slot));
    }
    pl_gpu_image_textures *made = &cache->images[use->image->index];
    bool srgb = use->color_space == PLINTH_COLOR_SPACE_SRGB && !cache->no_srgb;
    if (!made->by_color_space[srgb] && !made->problem) {
        made->by_color_space[srgb] =
            cache->maker.make(cache->maker.context, use->image, use->color_space, &made->problem);
    }
    return made->by_color_space[srgb] || !made->problem
               ? made->by_color_space[srgb]
               : stand_in(cache, use->image->index, neutral_for(slot));
}
