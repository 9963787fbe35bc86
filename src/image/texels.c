#include "image/texels.h"

#include "base/color.h"
#include "base/compiler.h"
#include "base/math/half.h"

#include <math.h>

void pl_prepare_texel_format(pl_texel_format *format, const plinth_image *image) {
    format->pixels = image->format;
    bool is_srgb = image->color_space == PLINTH_COLOR_SPACE_SRGB;
    for (int code = 0; code < 256; code++) {
        double value = code / 255.0;
        double bound = (code + 0.5) / 255;
        format->linear[code] = (float)(is_srgb ? pl_linear_from_srgb(value) : value);
        format->upper_bounds[code] = (float)(is_srgb ? pl_linear_from_srgb(bound) : bound);
    }
    uint8_t code = 0;
    for (int step = 0; step <= PL_LINEAR_STEPS; step++) {
        code = (uint8_t)(code + ((float)step / PL_LINEAR_STEPS >= format->upper_bounds[code]));
        format->first_code[step] = code;
    }
}

static uint8_t code_from_linear(const pl_texel_format *format, float value) {
    value = PL_MIN(value, 1);
    uint8_t code = format->first_code[(int)(value * PL_LINEAR_STEPS)];
    return (uint8_t)(code + (value >= format->upper_bounds[code]));
}

/* Infinities and NaNs become the largest half, which can be averaged. */
static float finite_from_half(uint16_t half) {
    return pl_float_from_half((half & 0x7C00) == 0x7C00 ? (half & 0x8000) | 0x7BFF : half);
}

void pl_load_texels(const pl_texel_format *format, const void *pixels, pl_texel *texels,
                    size_t count) {
    if (format->pixels == PLINTH_PIXELS_RGBA8) {
        const float *linear = format->linear;
        const uint8_t *pixel = pixels;
        for (size_t i = 0; i < count; i++, pixel += 4) {
            texels[i] = (pl_texel){{linear[pixel[0]], linear[pixel[1]], linear[pixel[2]],
                                    (float)pixel[3] * (1.0F / 255)}};
        }
    } else if (format->pixels == PLINTH_PIXELS_RGBA16F) {
        for (size_t i = 0; i < count * 4; i++) {
            texels[i / 4].values[i % 4] = finite_from_half(((const uint16_t *)pixels)[i]);
        }
    } else {
        memcpy(texels, pixels, count * sizeof *texels);
    }
}

void pl_store_texels(const pl_texel_format *format, const pl_texel *texels, void *pixels,
                     size_t count) {
    if (format->pixels == PLINTH_PIXELS_RGBA8) {
        uint8_t *pixel = pixels;
        for (size_t i = 0; i < count; i++, pixel += 4) {
            for (size_t channel = 0; channel < 3; channel++) {
                pixel[channel] = code_from_linear(format, texels[i].values[channel]);
            }
            pixel[3] = (uint8_t)(texels[i].values[3] * 255 + 0.5F);
        }
    } else if (format->pixels == PLINTH_PIXELS_RGBA16F) {
        for (size_t i = 0; i < count * 4; i++) {
            ((uint16_t *)pixels)[i] = pl_half_from_float(texels[i / 4].values[i % 4]);
        }
    } else {
        memcpy(pixels, texels, count * sizeof *texels);
    }
}

/* Added to each weight, so that a wholly clear area keeps its colour for filtering to blend in. */
#define LEAST_WEIGHT (1.0F / 65536)

void pl_weigh_colors(pl_texel *texels, uint32_t count, bool undo) {
    for (uint32_t x = 0; x < count; x++) {
        float weight = PL_MAX(texels[x].values[3], 0) + LEAST_WEIGHT;
        weight = undo ? 1 / weight : weight;
        for (size_t i = 0; i < 3; i++) {
            texels[x].values[i] *= weight;
        }
    }
}

#define TEXELS_AT_ONCE 64

void pl_narrow_floats(const plinth_image *image, const uint8_t *from, size_t count, uint8_t *out) {
    pl_texel_format format;
    pl_prepare_texel_format(&format, image);
    pl_texel texels[TEXELS_AT_ONCE] = {0};
    for (size_t first = 0; first < count; first += TEXELS_AT_ONCE) {
        size_t some = PL_MIN(count - first, TEXELS_AT_ONCE);
        format.pixels = image->format;
        pl_load_texels(&format, from + first * image->block_size, texels, some);
        for (size_t i = 0; i < some; i++) {
            for (float *value = texels[i].values; value < texels[i].values + 4; value++) {
                *value = *value > 0 ? PL_MIN(*value, 1) : 0; /* NaN too */
            }
        }
        format.pixels = PLINTH_PIXELS_RGBA8;
        pl_store_texels(&format, texels, out + 4 * first, some);
    }
}

/* Filters overshoot a little, so there is a margin. Floats of one sign are ordered as their bits.
 */
bool pl_exceeds_unit_range(const plinth_image *image) {
    const float margin = 0.0625F;
    const void *pixels = image->levels[0]->pixels;
    const size_t count = 4 * (size_t)image->width * image->height;
    const uint16_t above = pl_half_from_float(1 + margin), below = pl_half_from_float(-margin);
    unsigned exceeds = 0;
    for (size_t i = 0; image->format == PLINTH_PIXELS_RGBA16F && i < count; i++) {
        uint16_t half = ((const uint16_t *)pixels)[i];
        exceeds |= half > (half >> 15 ? below : above);
    }
    for (size_t i = 0; image->format == PLINTH_PIXELS_RGBA32F && i < count; i++) {
        exceeds |= fabsf(((const float *)pixels)[i] - 0.5F) > 0.5F + margin;
    }
    return exceeds;
}
