/* Resamples images channel by channel, and turns heights into normals. */
#include "write/images/bake.h"

#include "base/color.h"
#include "base/math/half.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

/* A map grows to show the repeats of a finer image, but not past this or its largest image. */
#define LARGEST_GROWN_SIDE 4096

typedef struct sampler {
    const pl_ingredient *taken;
    const plinth_image *image;
    const plinth_image_level *level;
} sampler;

static sampler sampler_for(const plinth_scene *scene, const pl_ingredient *taken) {
    const plinth_image *image = scene->images[taken->image_number - 1];
    return (sampler){taken, image, image->levels[0]};
}

static float channel_at(sampler from, const uint8_t *pixel, size_t channel) {
    switch (from.image->format) {
    case PLINTH_PIXELS_RGBA8: return pixel[channel];
    case PLINTH_PIXELS_RGBA16F: return 255 * pl_float_from_half(((const uint16_t *)pixel)[channel]);
    default: return 255 * ((const float *)pixel)[channel];
    }
}

/* From 0 to 255, before bias and gain. Floats may lie outside that. */
static float texel_at(sampler from, int64_t x, int64_t y) {
    const uint8_t *pixel =
        (const uint8_t *)from.level->pixels +
        pl_wrap_texel(y, from.level->height, from.taken->wrap_v) * from.level->row_size +
        pl_wrap_texel(x, from.level->width, from.taken->wrap_u) * from.image->block_size;
    return from.taken->channel == PLINTH_CHANNEL_LUMINANCE
               ? 0.2126F * channel_at(from, pixel, 0) + 0.7152F * channel_at(from, pixel, 1) +
                     0.0722F * channel_at(from, pixel, 2)
               : channel_at(from, pixel, from.taken->channel - PLINTH_CHANNEL_RED);
}

static float mix(float from, float to, double share) {
    return from + (to - from) * (float)share;
}

static double within_reach(double texel) {
    return fabs(texel) < 1e15 ? texel : 0;
}

static float filtered(sampler from, double u, double v) {
    const float *m = from.taken->from_map;
    double x = within_reach((m[0] * u + m[2] * v + m[4]) * from.level->width - 0.5);
    double y = within_reach((m[1] * u + m[3] * v + m[5]) * from.level->height - 0.5);
    int64_t left = (int64_t)floor(x);
    int64_t top = (int64_t)floor(y);
    double across = x - (double)left;
    return mix(mix(texel_at(from, left, top), texel_at(from, left + 1, top), across),
               mix(texel_at(from, left, top + 1), texel_at(from, left + 1, top + 1), across),
               y - (double)top);
}

static uint8_t to_byte(float value) {
    return value > 0 ? (uint8_t)lroundf(fminf(value, 255)) : 0;
}

static bool lines_up(sampler from, const pl_picture *map) {
    const float *m = from.taken->from_map;
    return from.level->width == map->width && from.level->height == map->height && m[0] == 1 &&
           m[1] == 0 && m[2] == 0 && m[3] == 1 && m[4] == 0 && m[5] == 0;
}

static float adjusted(const pl_ingredient *taken, float value) {
    bool is_through = taken->transfer == PL_TRANSFER_THROUGH_LINEAR;
    if (is_through || taken->transfer == PL_TRANSFER_TO_LINEAR) {
        value = 255 * (float)pl_linear_from_srgb(value / 255);
    }
    value = 255 * taken->bias + taken->gain * value;
    return is_through || taken->transfer == PL_TRANSFER_TO_SRGB
               ? 255 * (float)pl_srgb_from_linear(value / 255)
               : value;
}

/* Multiplies the channel, which starts out white, by what the sampler reads. */
static void bake_channel(sampler from, const pl_picture *map, size_t channel, pl_band rows) {
    bool is_direct = lines_up(from, map);
    uint8_t *out = map->rgba + 4 * (size_t)rows.first * map->width + channel;
    for (uint32_t y = rows.first; y < rows.end; y++) {
        for (uint32_t x = 0; x < map->width; x++, out += 4) {
            float value = is_direct
                              ? texel_at(from, x, y)
                              : filtered(from, (x + 0.5) / map->width, (y + 0.5) / map->height);
            *out = to_byte(adjusted(from.taken, value) * ((float)*out / 255));
        }
    }
}

/* A surface faces away from where it rises, and green points up the image, against v. */
static void bake_normals(sampler heights, float steepness, const pl_picture *map, pl_band rows) {
    float per_level = steepness * heights.taken->gain / 255 / 2;
    uint8_t *out = map->rgba + 4 * (size_t)rows.first * map->width;
    for (int64_t y = rows.first; y < rows.end; y++) {
        for (int64_t x = 0; x < map->width; x++, out += 4) {
            float rightward = texel_at(heights, x + 1, y) - texel_at(heights, x - 1, y);
            float downward = texel_at(heights, x, y + 1) - texel_at(heights, x, y - 1);
            float red = -rightward * per_level * (float)map->width;
            float green = downward * per_level * (float)map->height;
            float scale = 127.5F / sqrtf(red * red + green * green + 1);
            out[0] = to_byte(127.5F + red * scale);
            out[1] = to_byte(127.5F + green * scale);
            out[2] = to_byte(127.5F + scale);
        }
    }
}

static uint32_t grown_side(uint32_t side, uint32_t image_side, float repeats) {
    float wanted = fminf((float)image_side * repeats, LARGEST_GROWN_SIDE);
    return (uint32_t)fmaxf(fmaxf((float)side, (float)image_side), wanted);
}

static pl_picture size_map(const plinth_scene *scene, const pl_recipe *wanted) {
    pl_picture map = {.width = 1, .height = 1};
    for (const pl_ingredient *taken = wanted->channels; taken < wanted->channels + 4; taken++) {
        if (taken->image_number != 0) {
            const plinth_image_level *level = sampler_for(scene, taken).level;
            map.width = grown_side(map.width, level->width, fabsf(taken->from_map[0]));
            map.height = grown_side(map.height, level->height, fabsf(taken->from_map[3]));
        }
    }
    return map;
}

uint64_t pl_count_baked_pixels(const plinth_scene *scene, const pl_recipe *wanted) {
    pl_picture map = size_map(scene, wanted);
    return (uint64_t)map.width * map.height;
}

typedef struct baking {
    const plinth_scene *scene;
    const pl_recipe *wanted;
    pl_picture map;
} baking;

static bool bake_band(void *context, pl_band rows) {
    const baking *work = context;
    const pl_recipe *wanted = work->wanted;
    size_t row_size = 4 * (size_t)work->map.width;
    memset(work->map.rgba + rows.first * row_size, 255, (rows.end - rows.first) * row_size);
    if (wanted->steepness != 0) {
        bake_normals(sampler_for(work->scene, wanted->channels), wanted->steepness, &work->map,
                     rows);
        return true;
    }
    for (size_t i = 0; i <= PL_ALPHA_FACTOR; i++) {
        if (wanted->channels[i].image_number != 0) {
            bake_channel(sampler_for(work->scene, &wanted->channels[i]), &work->map,
                         i == PL_ALPHA_FACTOR ? 3 : i, rows);
        }
    }
    return true;
}

pl_picture pl_bake_map(const pl_image_task *task, const plinth_scene *scene,
                       const pl_recipe *wanted) {
    baking work = {scene, wanted, size_map(scene, wanted)};
    pl_fill_picture(task, &work.map, work.map.width, bake_band, &work);
    return work.map;
}
