/* Scales colours by their types, and takes the faces' own uvs and colours. */
#include "formats/ply/model.h"
#include "formats/vertex_lists.h"
#include "mesh/distinct.h"

/* The constant spherical harmonic, 1 / (2 sqrt(pi)). A splat's colour is 0.5 plus a multiple. */
#define FIRST_HARMONIC 0.28209479F

/* Wide types often hold bytes all the same, so the values have a say too. */
static float full_scale(pl_ply_type type, float highest) {
    if (type >= PL_PLY_FLOAT32) {
        return pl_white_for(highest);
    }
    return highest > 255 && pl_ply_size_of(type) > 1 ? 65535 : 255;
}

void pl_ply_scale_colors(pl_ply_model *model, const pl_ply_element *element, float *colors,
                         size_t count) {
    if (element->has_harmonics) {
        for (size_t i = 0; i < 4 * count; i++) {
            colors[i] = i % 4 == 3 ? 1 : 0.5F + FIRST_HARMONIC * colors[i];
        }
        return;
    }
    float highest[4] = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < 4; c++) {
            float level = colors[4 * i + c];
            /* Read as a signed char, a bright byte is negative. */
            level += level < 0 && element->types[PL_PLY_RED + c] == PL_PLY_INT8 ? 256.0F : 0.0F;
            colors[4 * i + c] = level;
            highest[c] = PL_MAX(level, highest[c]);
        }
    }
    float brightest = PL_MAX(highest[0], PL_MAX(highest[1], highest[2]));
    float white = full_scale(element->types[PL_PLY_RED], brightest);
    float opaque = full_scale(element->types[PL_PLY_ALPHA], highest[3]);
    /* An alpha of zero throughout was never set. */
    bool has_alpha = element->types[PL_PLY_ALPHA] && highest[3] > 0;
    bool has_transparency = false;
    for (float *color = colors; color < colors + 4 * count; color += 4) {
        for (size_t c = 0; c < 3; c++) {
            color[c] /= white;
        }
        color[3] = has_alpha ? color[3] / opaque : 1;
        has_transparency |= color[3] < 1;
    }
    model->has_transparency |= has_transparency;
}

/* Equal values get one index, so that corners which share them weld. */
static bool use_corner_values(pl_ply_model *model, pl_channel_id id, const pl_ply_floats *list) {
    if (list->count == 0) {
        return true;
    }
    pl_load *load = model->load;
    pl_channel *channel = &model->source->channels[id];
    uint32_t width = pl_channel_width(id);
    pl_tuples tuples = {list->items, width, (uint32_t)(list->count / width)};
    pl_distinct distinct;
    pl_release_channel(load, channel);
    uint32_t *indices = pl_allocate(load, model->source->corner_count, sizeof *indices);
    if (!indices || !pl_find_distinct(load, tuples, true, &distinct)) {
        return false;
    }
    for (uint32_t corner = 0; corner < model->source->corner_count; corner++) {
        indices[corner] = corner >= tuples.count ? PL_NONE
                          : distinct.numbers     ? distinct.numbers[corner]
                                                 : corner;
    }
    *channel = (pl_channel){distinct.values ? distinct.values : list->items, indices,
                            distinct.count, tuples.count < model->source->corner_count};
    pl_release(load, distinct.numbers);
    pl_release(load, distinct.values ? list->items : NULL);
    return true;
}

bool pl_ply_finish_attributes(pl_ply_model *model) {
    pl_channel *colors = &model->source->channels[PL_COLORS];
    if (colors->values) {
        pl_ply_scale_colors(model, model->header.vertices, colors->values, colors->count);
    }
    return use_corner_values(model, PL_UVS, &model->corner_uvs) &&
           use_corner_values(model, PL_COLORS, &model->corner_colors) &&
           pl_finish_vertex_values(model->load, model->source);
}
