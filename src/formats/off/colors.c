/* Gathers the colours of vertices or faces, and works out their range. The format has integers run
 * to 255 and floats to 1, but programs write "1 0 0" and "255.0 0.0 0.0" too, so the values decide,
 * as in PLY. */
#include "formats/off/model.h"
#include "formats/vertex_lists.h"
#include "mesh/distinct.h"

#include <math.h>

/* A colour's flags: which of its values run to 1 whatever the others do. */
enum {
    HAS_FRACTIONS = 1,
    HAS_FRACTION_FOR_ALPHA = 2,
    LACKS_ALPHA = 4
};

/* An index is into the viewer's colour map, which no file holds. So 0 is white, and the others get
 * hues that lie far apart. */
static void invent_color(float index, float color[3]) {
    static const float hues[][3] = {{0.9F, 0.2F, 0.2F}, {0.2F, 0.7F, 0.3F}, {0.2F, 0.4F, 0.9F},
                                    {0.9F, 0.8F, 0.2F}, {0.7F, 0.3F, 0.8F}, {0.2F, 0.8F, 0.8F},
                                    {0.9F, 0.5F, 0.1F}, {0.6F, 0.8F, 0.3F}, {0.9F, 0.6F, 0.7F},
                                    {0.5F, 0.3F, 0.2F}, {0.5F, 0.5F, 0.5F}};
    if (index >= 1 && index < 1e9F) {
        memcpy(color, hues[((size_t)index - 1) % PL_COUNT_OF(hues)], sizeof hues[0]);
    }
}

/* Those that are added are white. */
static bool extend(pl_load *load, pl_off_colors *colors, size_t count) {
    size_t extra = count - colors->flags.count;
    if (!PL_RESERVE(load, &colors->flags, extra) || !PL_RESERVE(load, &colors->values, 4 * extra)) {
        return false;
    }
    while (colors->flags.count < count) {
        colors->flags.items[colors->flags.count++] = HAS_FRACTIONS | LACKS_ALPHA;
        for (size_t c = 0; c < 4; c++) {
            colors->values.items[colors->values.count++] = 1;
        }
    }
    return true;
}

bool pl_off_set_color(pl_load *load, pl_off_colors *colors, size_t index, const float *numbers,
                      size_t count, bool has_fraction) {
    if (!extend(load, colors, index + 1)) {
        return false;
    }
    float *color = colors->values.items + 4 * index;
    if (count == 1) {
        colors->has_indices |= numbers[0] != 0;
        invent_color(numbers[0], color);
        return true;
    }
    float highest = 0;
    for (size_t c = 0; c < 3; c++) {
        color[c] = isfinite(numbers[c]) ? numbers[c] : 0;
        highest = PL_MAX(highest, color[c]);
        colors->lowest = PL_MIN(colors->lowest, color[c]);
    }
    colors->highest = PL_MAX(colors->highest, highest);
    unsigned flags = has_fraction && pl_white_for(highest) == 1 ? HAS_FRACTIONS : 0;
    if (count == 4 && isfinite(numbers[3])) {
        color[3] = numbers[3];
        colors->highest_alpha = PL_MAX(colors->highest_alpha, color[3]);
        flags |= has_fraction && pl_white_for(color[3]) == 1 ? HAS_FRACTION_FOR_ALPHA : 0;
    } else {
        flags |= LACKS_ALPHA;
    }
    colors->flags.items[index] = (uint8_t)flags;
    return true;
}

/* An alpha of zero throughout was never set. */
static bool scale(pl_off_model *model, pl_off_colors *colors, size_t count) {
    if (!extend(model->load, colors, count)) {
        return false;
    }
    float white = pl_white_for(colors->highest), opaque = pl_white_for(colors->highest_alpha);
    bool has_transparency = false;
    for (size_t i = 0; i < count; i++) {
        float *color = colors->values.items + 4 * i;
        unsigned flags = colors->flags.items[i];
        for (size_t c = 0; c < 3; c++) {
            color[c] /= flags & HAS_FRACTIONS ? 1 : white;
        }
        color[3] = flags & LACKS_ALPHA || colors->highest_alpha == 0
                       ? 1
                       : color[3] / (flags & HAS_FRACTION_FOR_ALPHA ? 1 : opaque);
        has_transparency |= color[3] < 1;
    }
    pl_release(model->load, colors->flags.items);
    model->builder->materials.states_alpha_modes = has_transparency;
    model->material->alpha_mode = has_transparency ? PLINTH_ALPHA_BLEND : PLINTH_ALPHA_OPAQUE;
    return !colors->has_indices ||
           pl_warn(model->load, "color-map", pl_whole_model(model->load),
                   "some colours are indices into a colour map that the file lacks, so each index "
                   "gets a hue of its own");
}

/* Equal colours get one index, so that corners which share them weld. */
static bool use_face_colors(pl_off_model *model) {
    pl_load *load = model->load;
    pl_source *source = model->source;
    float *values = model->face_colors.values.items;
    pl_distinct distinct;
    uint32_t *indices = pl_allocate(load, source->corner_count, sizeof *indices);
    if (!indices ||
        !pl_find_distinct(load, (pl_tuples){values, 4, model->kept_face_count}, true, &distinct)) {
        return false;
    }
    uint32_t face = 0, *index = indices;
    for (const pl_run *run = source->runs.items; run < source->runs.items + source->runs.count;
         run++) {
        for (uint32_t end = face + run->face_count; face < end; face++) {
            for (uint32_t corner = 0; corner < run->face_size; corner++) {
                *index++ = distinct.numbers ? distinct.numbers[face] : face;
            }
        }
    }
    source->channels[PL_COLORS] =
        (pl_channel){distinct.values ? distinct.values : values, indices, .count = distinct.count};
    pl_release(load, distinct.numbers);
    pl_release(load, distinct.values ? values : NULL);
    return true;
}

/* The vertices' colours are finer, so they prevail. Under a keyword with no C, the same numbers
 * could be normals, unless they run to 255. */
bool pl_off_finish_colors(pl_off_model *model) {
    pl_off_colors *colors = &model->vertex_colors;
    bool is_stated =
        model->keyword.has_colors || (pl_white_for(colors->highest) > 1 && colors->lowest >= 0);
    if (colors->flags.count > 0 && is_stated) {
        bool done = scale(model, colors, model->vertex_count);
        model->source->channels[PL_COLORS] =
            (pl_channel){.values = colors->values.items, .count = model->vertex_count};
        return done;
    }
    return (colors->flags.count == 0 ||
            pl_warn(model->load, "extra-values", pl_whole_model(model->load),
                    "the vertices have more than a position, which is skipped; start the file with "
                    "COFF for colours, or NOFF for normals")) &&
           (model->face_colors.flags.count == 0 ||
            (scale(model, &model->face_colors, model->kept_face_count) && use_face_colors(model)));
}
