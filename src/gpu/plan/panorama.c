/* Resamples panoramas with a tent filter, which interpolates when it enlarges and averages when it
 * shrinks. It goes down the columns and then along the row. */
#include "panorama.h"

#include "base/color.h"
#include "base/math/half.h"

#define BRIGHTEST 1e20F /* so that sums stay finite */

typedef struct picture {
    const plinth_image *image; /* or NULL, if it is a panorama */
    const float *texels;
    size_t width, height;
    float linear[256]; /* for an image of bytes */
} picture;

pl_panorama pl_new_panorama(pl_load *load, size_t width) {
    return (pl_panorama){pl_allocate_zeroed(load, width * width / 2, 4 * sizeof(float)), width};
}

static float component_at(const picture *from, const void *row, size_t index) {
    switch (from->image->format) {
    case PLINTH_PIXELS_RGBA32F: return ((const float *)row)[index];
    case PLINTH_PIXELS_RGBA16F: return pl_float_from_half(((const uint16_t *)row)[index]);
    default: return from->linear[((const uint8_t *)row)[index]];
    }
}

static void add_row(const picture *from, size_t y, float weight, float *restrict sums) {
    if (!from->image) {
        const float *row = from->texels + 4 * from->width * y;
        for (size_t i = 0; i < 4 * from->width; i++) {
            sums[i] += weight * row[i];
        }
        return;
    }
    const plinth_image_level *level = from->image->levels[0];
    const char *row = (const char *)level->pixels + level->row_size * y;
    for (size_t i = 0; i < 4 * from->width; i++) {
        float value = i % 4 == 3 ? 1 : component_at(from, row, i);
        value =
            value == INFINITY ? PL_LARGEST_HALF : value; /* a sun that overflowed an EXR's halves */
        sums[i] += weight * (value > 0 ? PL_MIN(value, BRIGHTEST) : 0);
    }
}

/* The texels of the source that one of the result takes in. They may lie past either end. */
typedef struct tent {
    float centre, radius;
    int64_t first, last;
} tent;

static tent tent_at(size_t index, size_t count, size_t source_count) {
    float ratio = (float)source_count / (float)count;
    tent at = {((float)index + 0.5F) * ratio - 0.5F, PL_MAX(ratio, 1), 0, 0};
    at.first = (int64_t)floorf(at.centre - at.radius) + 1;
    at.last = (int64_t)ceilf(at.centre + at.radius) - 1;
    return at;
}

static float tent_weight(const tent *at, int64_t index) {
    return PL_MAX(1 - fabsf((float)index - at->centre) / at->radius, 1e-6F);
}

/* When it shrinks, rows count by their area. Returns the sum of their weights. */
static float sum_rows(const picture *from, const tent *rows, float *sums) {
    float total = 0;
    memset(sums, 0, 4 * from->width * sizeof *sums);
    for (int64_t y = PL_MAX(rows->first, 0); y <= rows->last && y < (int64_t)from->height; y++) {
        double area = rows->radius > 1 ? sin(pl_row_angle((size_t)y, from->height)) : 1;
        float weight = tent_weight(rows, y) * (float)area;
        add_row(from, (size_t)y, weight, sums);
        total += weight;
    }
    return total;
}

static void sum_columns(const float *row, int64_t width, const tent *columns, float row_weight,
                        float *restrict texel) {
    float total = 0;
    for (int64_t x = columns->first; x <= columns->last; x++) {
        const float *source = row + 4 * (x < 0 ? x + width : x < width ? x : x - width);
        float weight = tent_weight(columns, x);
        for (size_t i = 0; i < 4; i++) {
            texel[i] += weight * source[i];
        }
        total += weight;
    }
    for (size_t i = 0; i < 4; i++) {
        texel[i] /= total * row_weight;
    }
}

static pl_panorama resample(pl_load *load, const picture *from, size_t width) {
    pl_panorama result = pl_new_panorama(load, width);
    float *sums = pl_allocate(load, from->width, 4 * sizeof *sums);
    tent *columns = pl_allocate(load, width, sizeof *columns);
    if (result.texels && sums && columns) {
        for (size_t x = 0; x < width; x++) {
            columns[x] = tent_at(x, width, from->width);
        }
        for (size_t y = 0; y < width / 2; y++) {
            tent rows = tent_at(y, width / 2, from->height);
            float row_weight = sum_rows(from, &rows, sums);
            for (size_t x = 0; x < width; x++) {
                sum_columns(sums, (int64_t)from->width, &columns[x], row_weight,
                            result.texels + 4 * (y * width + x));
            }
        }
    } else {
        pl_release(load, result.texels);
        result.texels = NULL;
    }
    pl_release(load, sums);
    pl_release(load, columns);
    return result;
}

pl_panorama pl_panorama_from_image(pl_load *load, const plinth_image *image, size_t width) {
    picture from = {image, NULL, image->levels[0]->width, image->levels[0]->height, {0}};
    for (int i = 0; i < 256; i++) {
        from.linear[i] = (float)pl_linear_from_srgb(i / 255.0);
    }
    return resample(load, &from, width);
}

pl_panorama pl_resize_panorama(pl_load *load, pl_panorama from, size_t width) {
    return resample(load, &(picture){NULL, from.texels, from.width, from.width / 2, {0}}, width);
}
