#include "reduce.h"

#include <math.h>

typedef struct box_filter {
    const plinth_image_level *from, *to;
    bool is_color;
    double linear[256];
} box_filter;

static double srgb_to_linear(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double linear_to_srgb(double value) {
    return value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

static size_t box_start(uint32_t at, uint32_t from_size, uint32_t to_size) {
    return (size_t)((uint64_t)at * from_size / to_size);
}

/* A colour counts by its alpha, so that what lies under clear pixels doesn't bleed out. */
static void average_box(const box_filter *filter, const uint8_t *face, uint32_t x, uint32_t y,
                        uint8_t *result) {
    const plinth_image_level *from = filter->from, *to = filter->to;
    size_t left = box_start(x, from->width, to->width);
    size_t right = box_start(x + 1, from->width, to->width);
    size_t top = box_start(y, from->height, to->height);
    size_t bottom = box_start(y + 1, from->height, to->height);

    double sums[3] = {0}, weights = 0, alphas = 0;
    for (size_t row = top; row < bottom; row++) {
        for (size_t column = left; column < right; column++) {
            const uint8_t *pixel = face + row * from->row_size + column * 4;
            double weight = filter->is_color ? pixel[3] + 1e-6 : 1;
            for (size_t c = 0; c < 3; c++) {
                sums[c] += weight * filter->linear[pixel[c]];
            }
            weights += weight;
            alphas += pixel[3];
        }
    }
    for (size_t c = 0; c < 3; c++) {
        double mean = sums[c] / weights;
        result[c] = (uint8_t)lround(255 * (filter->is_color ? linear_to_srgb(mean) : mean));
    }
    result[3] = (uint8_t)lround(alphas / (double)((right - left) * (bottom - top)));
}

bool pl_gl_reduce(pl_gl_upload *upload, const plinth_image_level *level, size_t face_count,
                  uint32_t limit, plinth_color_space color_space, plinth_image_level *result) {
    uint32_t width = level->width, height = level->height;
    while (width > limit || height > limit) {
        width = width > 1 ? width / 2 : 1;
        height = height > 1 ? height / 2 : 1;
    }
    size_t row_size = (size_t)width * 4;
    uint8_t *pixel = pl_gl_allocate(upload, face_count, row_size * height);
    if (!pixel) {
        return false;
    }
    *result = (plinth_image_level){pixel, row_size * height, row_size, width, height};

    box_filter filter = {level, result, color_space == PLINTH_COLOR_SPACE_SRGB, {0}};
    for (int i = 0; i < 256; i++) {
        filter.linear[i] = filter.is_color ? srgb_to_linear(i / 255.0) : i / 255.0;
    }
    for (size_t face = 0; face < face_count; face++) {
        const uint8_t *source = (const uint8_t *)level->pixels + face * level->face_size;
        for (uint32_t y = 0; y < height; y++) {
            for (uint32_t x = 0; x < width; x++, pixel += 4) {
                average_box(&filter, source, x, y, pixel);
            }
        }
    }
    return true;
}
