/* Each pixel is the mean of the area that it covers in the level above. That takes two pixels along
 * an even side and parts of three along an odd one, so nothing is dropped or shifted. */
#include "image/mipmaps.h"

#include "base/memory.h"
#include "image/codec.h"

typedef struct footprint {
    size_t count;
    float weights[3];
} footprint;

/* Of pixel `i`, starting from pixel 2 * i of a side of `size` pixels. */
static footprint footprint_of(uint32_t i, uint32_t size) {
    if (size % 2 == 0 || size == 1) {
        return size == 1 ? (footprint){1, {1}} : (footprint){2, {0.5F, 0.5F}};
    }
    uint32_t half = size / 2;
    float whole = (float)size;
    return (footprint){3, {(float)(half - i) / whole, (float)half / whole, (float)(i + 1) / whole}};
}

static void sum_rows(pl_shrinker *work, const plinth_image_level *from, const uint8_t *face,
                     uint32_t y) {
    footprint rows = footprint_of(y, from->height);
    memset(work->sums, 0, from->width * sizeof *work->sums);
    for (size_t i = 0; i < rows.count; i++) {
        pl_load_texels(work->format, face + (2 * (size_t)y + i) * from->row_size, work->row,
                       from->width);
        if (work->weighs_by_alpha) {
            pl_weigh_colors(work->row, from->width, false);
        }
        for (uint32_t x = 0; x < from->width; x++) {
            pl_add_texel(&work->sums[x], &work->row[x], rows.weights[i]);
        }
    }
}

static void sum_columns(pl_shrinker *work, uint32_t from_width, uint32_t width) {
    for (uint32_t x = 0; x < width; x++) {
        footprint columns = footprint_of(x, from_width);
        pl_texel sum = {{0}};
        for (size_t i = 0; i < columns.count; i++) {
            pl_add_texel(&sum, &work->sums[2 * (size_t)x + i], columns.weights[i]);
        }
        work->row[x] = sum;
    }
    if (work->weighs_by_alpha) {
        pl_weigh_colors(work->row, width, true);
    }
}

void pl_shrink_row(pl_shrinker *work, const plinth_image_level *from, size_t face, uint32_t y) {
    sum_rows(work, from, (const uint8_t *)from->pixels + face * from->face_size, y);
    sum_columns(work, from->width, PL_MAX(from->width / 2, 1));
}

static void shrink_face(pl_shrinker *work, const plinth_image_level *from,
                        const plinth_image_level *to, size_t face) {
    uint8_t *pixels = (uint8_t *)to->pixels + face * to->face_size;
    for (uint32_t y = 0; y < to->height; y++) {
        pl_shrink_row(work, from, face, y);
        pl_store_texels(work->format, work->row, pixels + y * to->row_size, to->width);
    }
}

bool pl_shrink_level(pl_load *load, const plinth_image *image, const pl_texel_format *format,
                     const plinth_image_level *from, const plinth_image_level *to) {
    pl_texel *rows = pl_allocate(load, from->width, 2 * sizeof *rows);
    if (!rows) {
        return false;
    }
    pl_shrinker work = {.format = format, .row = rows, .sums = rows + from->width};
    /* In data, the fourth channel is only another number. */
    work.weighs_by_alpha =
        image->color_space == PLINTH_COLOR_SPACE_SRGB && image->alpha != PLINTH_ALPHA_OPAQUE;
    for (size_t face = 0; face < (size_t)image->layer_count * image->face_count; face++) {
        shrink_face(&work, from, to, face);
    }
    pl_release(load, rows);
    return !pl_failed(load);
}

bool pl_add_mipmaps(pl_load *load, plinth_image *image) {
    if (image->level_count > 1 || image->block_width > 1) {
        return true;
    }
    size_t count = pl_full_level_count(image->width, image->height);
    const plinth_image_level **levels = pl_record(load, count, sizeof(void *));
    if (!levels) {
        return false;
    }
    pl_texel_format format;
    pl_prepare_texel_format(&format, image);
    levels[0] = image->levels[0];
    for (size_t i = 1; i < count; i++) {
        levels[i] = pl_new_level(load, image, i);
        if (!levels[i] || pl_failed(load) ||
            !pl_shrink_level(load, image, &format, levels[i - 1], levels[i])) {
            return false;
        }
    }
    image->levels = levels;
    image->level_count = count;
    return true;
}
