/* Drops the mip levels that are too large, or shrinks an image with a box filter. */
#include "reduce.h"

#include "base/color.h"

static const char reduced[] =
    "the image is over the size limit, so a smaller copy is used; make it "
    "smaller, or raise options.max_texture_size if you set it";
const char pl_gpu_too_large[] =
    "the image is over the size limit and has no mip level that fits; make it "
    "smaller, or save it with mipmaps";

typedef struct box_filter {
    const plinth_image_level *from, *to;
    bool is_color;
    double linear[256];
} box_filter;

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
        result[c] = (uint8_t)lround(255 * (filter->is_color ? pl_srgb_from_linear(mean) : mean));
    }
    result[3] = (uint8_t)lround(alphas / (double)((right - left) * (bottom - top)));
}

/* Halves a level until no side is over `limit`. */
static bool shrink(pl_load *upload, const plinth_image_level *level, size_t face_count,
                   uint32_t limit, plinth_color_space color_space, plinth_image_level *result) {
    uint32_t width = level->width, height = level->height;
    while (width > limit || height > limit) {
        width = width > 1 ? width / 2 : 1;
        height = height > 1 ? height / 2 : 1;
    }
    size_t row_size = (size_t)width * 4;
    uint8_t *pixel = pl_allocate(upload, face_count, row_size * height);
    if (!pixel) {
        return false;
    }
    *result = (plinth_image_level){pixel, row_size * height, row_size, width, height};

    box_filter filter = {level, result, color_space == PLINTH_COLOR_SPACE_SRGB, {0}};
    for (int i = 0; i < 256; i++) {
        filter.linear[i] = filter.is_color ? pl_linear_from_srgb(i / 255.0) : i / 255.0;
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

static uint32_t longest_side(const plinth_image_level *level) {
    return level->width > level->height ? level->width : level->height;
}

bool pl_gpu_fit_levels(pl_load *upload, const plinth_image *image, size_t face_count,
                       uint32_t limit, plinth_color_space color_space, pl_gpu_levels *levels) {
    *levels = (pl_gpu_levels){.list = image->levels, .count = image->level_count};
    while (levels->count > 1 && longest_side(levels->list[0]) > limit) {
        levels->list++;
        levels->count--;
        levels->problem = reduced;
    }
    const plinth_image_level *first = levels->list[0];
    if (longest_side(first) <= limit) {
        return true;
    }
    if (image->format != PLINTH_PIXELS_RGBA8) {
        *levels = (pl_gpu_levels){.problem = pl_gpu_too_large};
        return true;
    }
    levels->copy_list[0] = &levels->copy;
    levels->list = levels->copy_list;
    levels->problem = reduced;
    return shrink(upload, first, face_count, limit, color_space, &levels->copy);
}
