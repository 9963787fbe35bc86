/* Puts normals, uvs and colours into plinth's ranges and conventions. */
#include "formats/ply/model.h"
#include "mesh/colors.h"
#include "mesh/distinct.h"

#include <math.h>

/* Colours from 0 to 1 overshoot a little after filtering; those from 0 to 255 go far higher. */
#define BRIGHTEST_FRACTION 2.0F
/* The constant spherical harmonic, 1 / (2 sqrt(pi)). A splat's colour is 0.5 plus a multiple. */
#define FIRST_HARMONIC 0.28209479F

/* Wide types often hold bytes all the same, so the values have a say too. */
static float full_scale(pl_ply_type type, float highest) {
    if (type >= PL_PLY_FLOAT32) {
        return highest > BRIGHTEST_FRACTION ? 255 : 1;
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

/* Adding zero turns -0 into 0, so that normals of equal value weld. Bad ones become zero. */
static bool normalize(float *normal) {
    double x = normal[0];
    double y = normal[1];
    double z = normal[2];
    double length = sqrt(x * x + y * y + z * z);
    bool is_usable = length > 0 && isfinite(length);
    double scale = 1 / length;
    for (int axis = 0; axis < 3; axis++) {
        normal[axis] = is_usable ? (float)(normal[axis] * scale) + 0.0F : 0;
    }
    return is_usable;
}

static bool finish_normals(pl_ply_model *model, pl_channel *normals) {
    uint32_t bad_count = 0;
    for (size_t i = 0; i < normals->count; i++) {
        bad_count += !normalize(normals->values + 3 * i);
    }
    if (bad_count == 0) {
        return true;
    }
    if (!pl_give_own_indices(model->load, model->source, PL_NORMALS)) {
        return false;
    }
    for (size_t corner = 0; corner < model->source->corner_count; corner++) {
        const float *normal = normals->values + 3 * (size_t)normals->indices[corner];
        if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0) {
            normals->indices[corner] = PL_NONE;
            normals->has_gaps = true;
        }
    }
    return pl_warn_times(model->load, "bad-normal", pl_whole_model(model->load), bad_count,
                         "a normal has no length or is no number; such normals are ignored");
}

static bool finish_uvs(pl_load *load, const pl_channel *uvs) {
    uint32_t bad_count = 0;
    for (size_t i = 0; i < uvs->count; i++) {
        float *uv = uvs->values + 2 * i;
        bool is_finite = isfinite(uv[0]) && isfinite(uv[1]);
        bad_count += !is_finite;
        uv[0] = is_finite ? uv[0] : 0;
        uv[1] = is_finite ? 1 - uv[1] : 0;
    }
    return bad_count == 0 || pl_warn_times(load, "bad-uv", pl_whole_model(load), bad_count,
                                           "a uv is not two finite numbers; (0, 0) is used");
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
    pl_channel *channels = model->source->channels;
    pl_channel *colors = &channels[PL_COLORS];
    if (colors->values) {
        pl_ply_scale_colors(model, model->header.vertices, colors->values, colors->count);
    }
    return use_corner_values(model, PL_UVS, &model->corner_uvs) &&
           use_corner_values(model, PL_COLORS, &model->corner_colors) &&
           finish_normals(model, &channels[PL_NORMALS]) &&
           finish_uvs(model->load, &channels[PL_UVS]) &&
           (!colors->values || pl_linearize_colors(model->load, colors, 1));
}
