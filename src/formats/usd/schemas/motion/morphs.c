/* Both kinds are a row of shapes, each of which is reached at some value of a control: a blend
 * shape's weight, or the time. Between two such values the two shapes share the weight. */
#include "formats/usd/schemas/motion/morphs.h"

#include "base/limits.h"
#include "base/math/matrix.h"
#include "base/math/numbers.h"
#include "formats/usd/schemas/motion/motions.h"
#include "mesh/morphs.h"

#include <stdio.h>

/* Each sample has a weight for every other, so their number is kept down. */
#define MOST_POINT_SAMPLES 1024

typedef struct knot {
    double control;
    uint32_t target; /* PL_NONE for the mesh as it is */
} knot;

typedef struct row {
    const pl_usd_token *name; /* of a blend shape; NULL if the time controls it */
    PL_ARRAY(knot) knots;     /* in rising order */
} row;

struct pl_usd_morphs {
    PL_ARRAY(row) rows;
    PL_ARRAY(const char *) names;
    const char *const *published_names;
    pl_usd_attribute points; /* with the samples that became targets, if any did */
};

typedef struct reading {
    pl_usd *usd;
    const pl_usd_prim *prim;
    pl_source *source;
    pl_usd_morphs *morphs;
} reading;

pl_usd_attribute pl_usd_played_points(pl_usd *usd, const pl_usd_prim *prim) {
    pl_usd_attribute points = pl_usd_get(&usd->stage, prim, "points");
    pl_usd_samples all = points.samples;
    if (!pl_usd_varies(&points) || !isfinite(usd->rest)) {
        return points;
    }
    pl_usd_blend at_end = pl_usd_blend_at(&points, usd->end >= usd->rest ? usd->end : INFINITY);
    size_t first = pl_usd_blend_at(&points, usd->rest).sample;
    size_t last = at_end.sample + (at_end.share > 0);
    if (usd->end == usd->rest && last + 1 < all.count) {
        PL_USD_WARN(usd, "unsupported-animation", prim,
                    "the points of '%.*s' stay at rest, since endTimeCode equals startTimeCode",
                    PL_USD_TOKEN_ARGS(prim->path->name));
    }
    points.samples = (pl_usd_samples){all.times + first, all.values + first, last + 1 - first};
    return points;
}

bool pl_usd_may_morph(pl_usd *usd, const pl_usd_prim *prim, const pl_usd_attribute *points) {
    return pl_usd_varies(points) || pl_usd_get(&usd->stage, prim, "skel:blendShapes").spec;
}

/* ---- Targets ------------------------------------------------------------------------------- */

/* One at a control that is taken already is never reached. */
static bool add_knot(pl_load *load, row *to, knot added) {
    size_t place = to->knots.count;
    while (place > 0 && to->knots.items[place - 1].control >= added.control) {
        place--;
    }
    if (place < to->knots.count && to->knots.items[place].control == added.control) {
        return true;
    }
    if (!pl_count_effort(load, to->knots.count - place) || !PL_APPEND(load, &to->knots, added)) {
        return false;
    }
    memmove(to->knots.items + place + 1, to->knots.items + place,
            (to->knots.count - 1 - place) * sizeof added);
    to->knots.items[place] = added;
    return true;
}

/* Adds it to the last row. */
static bool add_target(const reading *r, pl_span name, double control) {
    pl_load *load = r->usd->load;
    const char *copy = pl_scene_string(load, name);
    return copy &&
           add_knot(load, &PL_LAST(&r->morphs->rows),
                    (knot){control, (uint32_t)r->morphs->names.count}) &&
           PL_APPEND(load, &r->morphs->names, copy);
}

/* For the last target. It takes over the array. */
static bool add_deltas(const reading *r, pl_channel_id channel, pl_usd_array deltas,
                       const pl_usd_array *points) {
    uint32_t expected = points->count > 0 ? points->count : r->source->channels[PL_POSITIONS].count;
    if (deltas.count != expected || !pl_are_finite(deltas.floats, 3 * (size_t)deltas.count)) {
        pl_release(r->usd->load, deltas.block);
        return deltas.count == 0 ||
               PL_USD_WARN(r->usd, "bad-morph", r->prim,
                           "a shape's offsets don't fit its points, so they are left out");
    }
    pl_deltas added = {(uint32_t)r->morphs->names.count - 1, channel, deltas.floats, deltas.count,
                       false};
    return pl_count_effort(r->usd->load, r->source->channels[PL_POSITIONS].count / 8) &&
           pl_add_deltas(r->usd->load, r->source, added, (const uint32_t *)points->int32s);
}

static bool has_point_normals(const pl_source *source) {
    return source->channels[PL_NORMALS].values && !source->channels[PL_NORMALS].indices;
}

/* ---- Blend shapes -------------------------------------------------------------------------- */

static bool read_offsets(const reading *r, const pl_usd_prim *shape, const pl_usd_token *offsets,
                         const pl_usd_token *normal_offsets, const pl_usd_array *points) {
    pl_usd *usd = r->usd;
    pl_usd_attribute stated = pl_usd_attribute_named(&usd->stage, shape, offsets);
    if (!add_deltas(r, PL_POSITIONS, pl_usd_array_of(usd, &stated, PL_USD_FLOATS, 3), points)) {
        return false;
    }
    stated = pl_usd_attribute_named(&usd->stage, shape,
                                    r->source->channels[PL_NORMALS].values ? normal_offsets : NULL);
    return add_deltas(r, PL_NORMALS, pl_usd_array_of(usd, &stated, PL_USD_FLOATS, 3), points);
}

static bool read_inbetweens(const reading *r, const pl_usd_prim *shape,
                            const pl_usd_array *points) {
    pl_usd *usd = r->usd;
    const pl_usd_token *owner = PL_LAST(&r->morphs->rows).name;
    bool ok = pl_usd_list_properties(usd->load, shape, "inbetweens:", &usd->names);
    for (size_t i = 0; ok && i < usd->names.count; i++) {
        const pl_usd_token *name = usd->names.items[i];
        double weight[16] = {NAN};
        pl_usd_read_numbers(pl_usd_property_field(&usd->stage, shape, name, "weight"), weight);
        char text[256];
        snprintf(text, sizeof text, "%.*s%.80s", PL_USD_TOKEN_ARGS(owner),
                 name->text.start + strlen("inbetweens"));
        ok = !isfinite(weight[0]) ||
             (add_target(r, pl_span_of(text), weight[0]) &&
              read_offsets(r, shape, name,
                           pl_usd_name(&usd->stage, name->text.start, ":normalOffsets"), points));
    }
    return ok;
}

static bool read_blend_shape(const reading *r, const pl_usd_token *name, const pl_usd_prim *shape) {
    pl_usd *usd = r->usd;
    pl_usd_attribute stated = pl_usd_get_still(usd, shape, "pointIndices");
    pl_usd_array points = pl_usd_array_of(usd, &stated, PL_USD_INT32S, 1);
    for (uint32_t i = 0; i < points.count; i++) {
        points.int32s[i] = (uint32_t)points.int32s[i] < r->source->channels[PL_POSITIONS].count
                               ? points.int32s[i]
                               : -1;
    }
    bool ok = PL_APPEND(usd->load, &r->morphs->rows, (row){.name = name}) &&
              add_knot(usd->load, &PL_LAST(&r->morphs->rows), (knot){0, PL_NONE}) &&
              add_target(r, usd->uses_display_names ? pl_usd_name_of(usd, shape) : name->text, 1) &&
              read_offsets(r, shape, pl_usd_name(&usd->stage, "offsets", ""),
                           pl_usd_name(&usd->stage, "normalOffsets", ""), &points) &&
              read_inbetweens(r, shape, &points);
    pl_release(usd->load, points.block);
    return ok;
}

static bool read_blend_shapes(const reading *r) {
    pl_usd_stage *stage = &r->usd->stage;
    pl_usd_items names = pl_usd_words(r->usd, r->prim, "skel:blendShapes");
    pl_usd_paths targets =
        pl_usd_targets(stage, r->prim, pl_usd_name(stage, "skel:blendShapeTargets", ""));
    for (size_t i = 0; i < names.count; i++) {
        const pl_usd_prim *shape =
            i < targets.count ? pl_usd_prim_at(stage, targets.items[i]) : NULL;
        if (shape ? !read_blend_shape(r, names.items[i].word, shape)
                  : !PL_USD_WARN(r->usd, "bad-morph", r->prim,
                                 "the blend shape '%.*s' has no target, so it is left out",
                                 PL_USD_TOKEN_ARGS(names.items[i].word))) {
            return false;
        }
    }
    return true;
}

/* ---- Animated points ----------------------------------------------------------------------- */

static bool thin_out(const reading *r, pl_usd_samples *samples) {
    double *times = pl_scratch_record(r->usd->load, MOST_POINT_SAMPLES, sizeof *times);
    pl_usd_value *values = pl_scratch_record(r->usd->load, MOST_POINT_SAMPLES, sizeof *values);
    for (size_t i = 0; times && values && i < MOST_POINT_SAMPLES; i++) {
        size_t from = (size_t)((uint64_t)i * (samples->count - 1) / (MOST_POINT_SAMPLES - 1));
        times[i] = samples->times[from];
        values[i] = samples->values[from];
    }
    *samples = (pl_usd_samples){times, values, MOST_POINT_SAMPLES};
    return times && values &&
           PL_USD_WARN(r->usd, "coarse-animation", r->prim,
                       "only %d samples of a mesh's points are kept", MOST_POINT_SAMPLES);
}

/* Turns values into their differences from a channel's. Returns whether there are any. */
static bool subtract(pl_usd_array *values, const pl_channel *rest) {
    bool differs = false;
    for (size_t i = 0; values->count == rest->count && i < 3 * (size_t)rest->count; i++) {
        values->floats[i] -= rest->values[i];
        differs |= values->floats[i] != 0;
    }
    return differs;
}

static bool add_point_sample(const reading *r, pl_usd_array points, double time,
                             const pl_usd_attribute *normals) {
    const pl_usd_array all = {0};
    pl_usd *usd = r->usd;
    if (!subtract(&points, &r->source->channels[PL_POSITIONS])) {
        pl_release(usd->load, points.block);
        return add_knot(usd->load, &PL_LAST(&r->morphs->rows), (knot){time, PL_NONE});
    }
    char name[32];
    snprintf(name, sizeof name, "sample %zu", PL_LAST(&r->morphs->rows).knots.count);
    pl_usd_array turned = {.value = pl_usd_blend_at(normals, time).from, .element = PL_USD_FLOATS};
    if (!add_target(r, pl_span_of(name), time) || !add_deltas(r, PL_POSITIONS, points, &all)) {
        return false;
    }
    if (!has_point_normals(r->source) || !pl_usd_varies(normals)) {
        return true;
    }
    if (!pl_usd_read_arrays(usd->load, &turned, 1)) {
        return false;
    }
    pl_usd_require_width(usd->load, &turned, 3);
    return !subtract(&turned, &r->source->channels[PL_NORMALS]) ||
           add_deltas(r, PL_NORMALS, turned, &all);
}

static bool read_point_samples(const reading *r, pl_usd_attribute points,
                               const pl_usd_attribute *normals) {
    pl_usd *usd = r->usd;
    pl_usd_series series;
    if ((points.samples.count > MOST_POINT_SAMPLES && !thin_out(r, &points.samples)) ||
        !pl_usd_read_series(usd, &points, PL_USD_FLOATS, 3, &series)) {
        return false;
    }
    for (size_t i = 0; i < points.samples.count; i++) {
        if (series.samples[i].count != r->source->channels[PL_POSITIONS].count) {
            return PL_USD_WARN(
                usd, "unsupported-animation", r->prim,
                "the number of points in '%.*s' changes, so it stays as it is at rest",
                PL_USD_TOKEN_ARGS(r->prim->path->name));
        }
    }
    size_t target_count = r->morphs->names.count;
    bool ok = PL_APPEND(usd->load, &r->morphs->rows, (row){0});
    for (size_t i = 0; ok && i < points.samples.count; i++) {
        ok = add_point_sample(r, series.samples[i], pl_usd_sample_time(&points, i), normals);
    }
    /* Only a point's own normal can follow it, but those that plinth makes do too. */
    if (r->morphs->names.count > target_count && pl_usd_varies(normals) &&
        !has_point_normals(r->source)) {
        pl_release_channel(usd->load, &r->source->channels[PL_NORMALS]);
        r->source->has_smoothing_groups = false;
    }
    r->morphs->points = points;
    return ok;
}

const pl_usd_morphs *pl_usd_read_morphs(pl_usd *usd, const pl_usd_prim *prim,
                                        const pl_usd_attribute *points,
                                        const pl_usd_attribute *normals, pl_source *source) {
    reading r = {usd, prim, source, pl_scratch_record(usd->load, 1, sizeof(pl_usd_morphs))};
    if (!r.morphs || (pl_usd_varies(points) && !read_point_samples(&r, *points, normals)) ||
        !read_blend_shapes(&r)) {
        return NULL;
    }
    r.morphs->published_names = PL_PUBLISH(usd->load, &r.morphs->names);
    return pl_failed(usd->load) ? NULL : r.morphs;
}

void pl_usd_name_morphs(const pl_usd_morphs *morphs, plinth_mesh *mesh) {
    mesh->morph_count = morphs->names.count;
    mesh->morph_names = morphs->names.count > 0 ? morphs->published_names : NULL;
}

/* ---- Weights ------------------------------------------------------------------------------- */

typedef struct weighing {
    const pl_usd_morphs *morphs;
    const pl_usd_clip *clip;
} weighing;

/* A blend shape goes on past its ends, and time stops at them. */
static void weigh_row(const row *shapes, double control, float *weights) {
    const knot *knots = shapes->knots.items;
    size_t low = 0;
    while (low + 2 < shapes->knots.count && knots[low + 1].control <= control) {
        low++;
    }
    if (shapes->knots.count < 2) {
        return;
    }
    double share = (control - knots[low].control) / (knots[low + 1].control - knots[low].control);
    share = shapes->name ? share : fmin(fmax(share, 0), 1);
    for (size_t i = 0; i < 2; i++) {
        if (knots[low + i].target != PL_NONE) {
            weights[knots[low + i].target] = pl_tidy_float(i == 0 ? 1 - share : share);
        }
    }
}

static void weigh(const weighing *w, double time, float *weights) {
    memset(weights, 0, w->morphs->names.count * sizeof *weights);
    for (size_t i = 0; i < w->morphs->rows.count; i++) {
        const row *shapes = &w->morphs->rows.items[i];
        float weight = 0;
        if (shapes->name && w->clip) {
            pl_usd_series_at(&w->clip->weights, time,
                             pl_usd_place_in(&w->clip->blend_shapes, shapes->name), &weight);
        }
        weigh_row(shapes, shapes->name ? weight : time, weights);
    }
}

static void evaluate_morph_weights(const pl_usd *usd, const pl_usd_motion *motion, double time,
                                   float *values) {
    (void)usd;
    weigh(motion->data, time, values);
}

bool pl_usd_weigh_morphs(pl_usd *usd, const pl_usd_morphs *morphs, const pl_usd_clip *clip,
                         plinth_node *node) {
    if (morphs->names.count == 0) {
        return true;
    }
    weighing *w = pl_scratch_record(usd->load, 1, sizeof *w);
    float *weights = pl_record(usd->load, morphs->names.count, sizeof *weights);
    if (!w || !weights) {
        return false;
    }
    *w = (weighing){morphs, clip};
    weigh(w, usd->rest, weights);
    node->morph_weights = weights;
    bool has_inbetweens = false;
    for (size_t i = 0; i < morphs->rows.count; i++) {
        has_inbetweens |= morphs->rows.items[i].name && morphs->rows.items[i].knots.count > 2;
    }
    const pl_usd_attribute attributes[2] = {morphs->points,
                                            clip ? clip->weights.attribute : (pl_usd_attribute){0}};
    return pl_usd_add_motion(
        usd, (pl_usd_motion){.subject = {.node = node, .property = PLINTH_PROPERTY_MORPH_WEIGHTS},
                             .evaluate = evaluate_morph_weights,
                             .data = w,
                             .attributes = attributes,
                             .attribute_count = 2,
                             .is_linear = !has_inbetweens});
}
