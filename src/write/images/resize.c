/* Each new row is a weighted sum of old rows, and each of its pixels then a weighted sum of that
 * sum's pixels. */
#include "write/images/resize.h"

#include "base/memory.h"
#include "image/mipmaps.h"

#include <math.h>

typedef struct tap {
    uint32_t texel;
    float weight;
} tap;

/* For each new row or column, `count` old ones. */
typedef struct taps {
    tap *all;
    size_t count;
} taps;

typedef struct resizer {
    pl_load *load;
    const pl_image_usage *usage;
    pl_texel_format format;
    bool weighs_by_alpha;
    const pl_picture *from;
    pl_picture *to;
    taps rows, columns;
} resizer;

static void begin_resizing(resizer *work, pl_load *load, const pl_image_usage *usage) {
    *work = (resizer){.load = load,
                      .usage = usage,
                      .weighs_by_alpha = usage->reads_alpha && !usage->reads_hidden_color};
    plinth_color_space space =
        usage->role == PL_ROLE_COLOR ? PLINTH_COLOR_SPACE_SRGB : PLINTH_COLOR_SPACE_DATA;
    pl_prepare_texel_format(&work->format,
                            &(plinth_image){.format = PLINTH_PIXELS_RGBA8, .color_space = space});
}

/* A channel's zero is at one half. Normals that cancel out have no direction to keep. */
static void normalize(float normal[3]) {
    float x = normal[0] - 0.5F, y = normal[1] - 0.5F, z = normal[2] - 0.5F;
    float length = sqrtf(x * x + y * y + z * z);
    for (size_t i = 0; length > 0.01F && i < 3; i++) {
        normal[i] = 0.5F + (normal[i] - 0.5F) * (0.5F / length);
    }
}

static void store_row(const resizer *work, pl_texel *row, uint32_t y) {
    uint32_t width = work->to->width;
    for (uint32_t x = 0; x < width; x++) {
        if (work->usage->role == PL_ROLE_NORMALS) {
            normalize(row[x].values);
        }
        for (size_t i = 0; i < 4; i++) {
            row[x].values[i] = PL_MIN(PL_MAX(row[x].values[i], 0), 1);
        }
    }
    pl_store_texels(&work->format, row, work->to->rgba + 4 * (size_t)y * width, width);
}

/* ---- Any size ------------------------------------------------------------------------------ */

/* A cubic that is 1 at a distance of 0, and 0 at 1 and from 2 on. A sharpness of 0.5 makes it
 * Catmull-Rom's, which dips below 0 between 1 and 2; with 0 it never does. */
static double cubic(double distance, double sharpness) {
    double d = fabs(distance);
    return d < 1   ? ((2 - sharpness) * d + sharpness - 3) * d * d + 1
           : d < 2 ? -sharpness * (d - 1) * (d - 2) * (d - 2)
                   : 0;
}

static bool plan_taps(const resizer *work, uint32_t from, uint32_t to, plinth_wrap wrap,
                      taps *planned) {
    bool repeats_texels = to % from == 0;
    double step = (double)from / to, width = fmax(step, 1);
    /* Negative weights could bring a sum of alphas near 0, which the colour is divided by. */
    double sharpness = work->weighs_by_alpha ? 0 : 0.5, reach = width * (sharpness > 0 ? 2 : 1);
    size_t count = planned->count = repeats_texels ? 1 : (size_t)ceil(2 * reach);
    planned->all = pl_allocate(work->load, to, count * sizeof(tap));
    for (uint32_t i = 0; planned->all && i < to; i++) {
        tap *own = planned->all + i * count;
        double middle = (i + 0.5) * step - 0.5, sum = 0;
        int64_t first = (int64_t)floor(middle - (repeats_texels ? 0.5 : reach)) + 1;
        for (size_t k = 0; k < count; k++) {
            int64_t texel = first + (int64_t)k;
            own[k] = (tap){(uint32_t)pl_wrap_texel(texel, from, wrap),
                           (float)cubic(((double)texel - middle) / width, sharpness)};
            sum += own[k].weight;
        }
        for (size_t k = 0; k < count; k++) {
            own[k].weight = (float)(own[k].weight / sum);
        }
    }
    return planned->all != NULL;
}

static void sum_rows(const resizer *work, uint32_t y, pl_texel *row, pl_texel *sums) {
    uint32_t width = work->from->width;
    const tap *own = work->rows.all + y * work->rows.count;
    memset(sums, 0, width * sizeof *sums);
    for (size_t k = 0; k < work->rows.count; k++) {
        pl_load_texels(&work->format, work->from->rgba + 4 * (size_t)own[k].texel * width, row,
                       width);
        if (work->weighs_by_alpha) {
            pl_weigh_colors(row, width, false);
        }
        for (uint32_t x = 0; x < width; x++) {
            pl_add_texel(&sums[x], &row[x], own[k].weight);
        }
    }
}

static void sum_columns(const resizer *work, const pl_texel *sums, pl_texel *row) {
    const tap *next = work->columns.all;
    for (uint32_t x = 0; x < work->to->width; x++) {
        pl_texel sum = {{0}};
        for (size_t k = 0; k < work->columns.count; k++, next++) {
            pl_add_texel(&sum, &sums[next->texel], next->weight);
        }
        row[x] = sum;
    }
    if (work->weighs_by_alpha) {
        pl_weigh_colors(row, work->to->width, true);
    }
}

static bool resize_band(void *context, pl_band rows) {
    const resizer *work = context;
    size_t width = PL_MAX(work->from->width, work->to->width);
    pl_texel *row = pl_allocate(work->load, width, 2 * sizeof *row);
    for (uint32_t y = rows.first; row && y < rows.end; y++) {
        sum_rows(work, y, row, row + width);
        sum_columns(work, row + width, row);
        store_row(work, row, y);
    }
    pl_release(work->load, row);
    return row != NULL;
}

bool pl_resize_picture(const pl_image_task *task, const pl_image_usage *usage,
                       const pl_picture *from, pl_picture *to) {
    resizer work;
    begin_resizing(&work, task->load, usage);
    work.from = from;
    work.to = to;
    bool is_done =
        plan_taps(&work, from->height, to->height, usage->wrap_v, &work.rows) &&
        plan_taps(&work, from->width, to->width, usage->wrap_u, &work.columns) &&
        pl_fill_picture(task, to, (uint64_t)from->width * work.rows.count, resize_band, &work);
    pl_release(task->load, work.rows.all);
    pl_release(task->load, work.columns.all);
    return is_done;
}

/* ---- Mip levels ---------------------------------------------------------------------------- */

static bool halve_band(void *context, pl_band rows) {
    const resizer *work = context;
    const plinth_image_level from = {.pixels = work->from->rgba,
                                     .row_size = 4 * (size_t)work->from->width,
                                     .width = work->from->width,
                                     .height = work->from->height};
    pl_texel *row = pl_allocate(work->load, from.width, 2 * sizeof *row);
    for (uint32_t y = rows.first; row && y < rows.end; y++) {
        pl_shrink_row(&(pl_shrinker){&work->format, work->weighs_by_alpha, row, row + from.width},
                      &from, 0, y);
        store_row(work, row, y);
    }
    pl_release(work->load, row);
    return row != NULL;
}

bool pl_make_mip_levels(const pl_image_task *task, const pl_image_usage *usage, pl_picture *levels,
                        size_t count) {
    resizer work;
    begin_resizing(&work, task->load, usage);
    for (size_t i = 1; i < count; i++) {
        work.from = &levels[i - 1];
        work.to = &levels[i];
        work.to->width = PL_MAX(work.from->width / 2, 1);
        work.to->height = PL_MAX(work.from->height / 2, 1);
        if (!pl_fill_picture(task, work.to, 2 * (uint64_t)work.from->width, halve_band, &work)) {
            return false;
        }
    }
    return true;
}
