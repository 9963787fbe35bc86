/* Blurs each level of a panorama for its roughness, and stores them as halves. */
#include "environment.h"

#include "base/math/half.h"
#include "prefilter.h"
#include "studio.h"

#define LAST_WIDTH 32
#define LEAST_WIDTH 512
#define MOST_WIDTH 2048
#define MOST_LEVELS 7
#define ROUGHNESS_STEP 0.65 /* as in shaders/environment.glsl */

static pl_panorama read_panorama(pl_load *load, const plinth_image *image, uint32_t limit) {
    if (!pl_gpu_check_image(load, image)) {
        return (pl_panorama){0};
    }
    if (image->block_width > 1 || image->face_count > 1) {
        pl_gpu_fail(load, PLINTH_ERROR_FORMAT,
                    "an environment can't be a cube map or compressed for a GPU; give an "
                    "equirectangular Radiance or EXR image");
        return (pl_panorama){0};
    }
    size_t width = LEAST_WIDTH;
    while (width < image->levels[0]->width && 2 * width <= PL_MIN(limit, MOST_WIDTH)) {
        width *= 2;
    }
    return pl_panorama_from_image(load, image, width);
}

static double find_brightest(pl_panorama level) {
    float most = 0;
    for (size_t i = 0; i < 2 * level.width * level.width; i++) {
        most = i % 4 < 3 ? PL_MAX(most, level.texels[i]) : most;
    }
    return most;
}

static bool store(pl_load *load, const pl_panorama *levels, uint32_t count,
                  pl_gpu_environment *made) {
    uint32_t width = (uint32_t)levels[0].width;
    uint16_t *halves = pl_allocate(load, (size_t)width * width, 3 * sizeof *halves);
    made->texture = (pl_gpu_texture){width, width / 2, PL_GPU_RGBA16F, count, 1, 0, halves};
    made->brightness = find_brightest(levels[count - 1]);
    float scale = made->brightness > 1e-30 ? (float)(1 / made->brightness) : 0;
    for (const pl_panorama *level = levels; halves && level < levels + count; level++) {
        for (size_t i = 0; i < 2 * level->width * level->width; i++) {
            *halves++ = pl_half_from_float(scale * level->texels[i]);
        }
    }
    return halves != NULL;
}

bool pl_gpu_make_environment(pl_load *load, const plinth_image *image, uint32_t max_texture_size,
                             pl_gpu_environment *made) {
    pl_panorama levels[MOST_LEVELS] = {image ? read_panorama(load, image, max_texture_size)
                                             : pl_paint_studio(load)};
    uint32_t count = 1;
    for (; levels[count - 1].texels && levels[count - 1].width > LAST_WIDTH; count++) {
        levels[count] = pl_resize_panorama(load, levels[count - 1], levels[count - 1].width / 2);
    }
    made->second_roughness = pow(ROUGHNESS_STEP, (double)count - 2);
    /* A level is blurred from itself and the smaller ones, so it can then take its own place. */
    for (uint32_t i = 1; i < count && !pl_failed(load); i++) {
        pl_panorama blurred =
            pl_prefilter(load, levels + i, count - i, pow(ROUGHNESS_STEP, count - 1 - i));
        pl_release(load, levels[i].texels);
        levels[i] = blurred;
    }
    bool is_made = !pl_failed(load) && store(load, levels, count, made);
    for (uint32_t i = 0; i < count; i++) {
        pl_release(load, levels[i].texels);
    }
    return is_made;
}
