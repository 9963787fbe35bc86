/* Reads a sampler's keys, and finds its values between them. */
#include "formats/collada/animation/curve.h"

#include "base/limits.h"
#include "base/math/bezier.h"
#include "base/math/transform.h"
#include "scene/pose/keys.h"

/* ---- Reading ------------------------------------------------------------------------------- */

static bool are_numbers(const pl_dae_accessor *accessor, size_t item, size_t width) {
    bool are_all = accessor && item < accessor->count && width <= accessor->run_size;
    for (size_t i = 0; are_all && i < width; i++) {
        are_all = !isnan(pl_dae_run_of(accessor, item)[i]);
    }
    return are_all;
}

/* Version 1.4.0 has one number for a tangent. Later ones have a time and a value. */
static size_t tangent_width(const pl_dae_curve *curve, const pl_dae_accessor *tangents) {
    return tangents && tangents->count > 0 && tangents->run_size >= 2 * curve->width ? 2 : 1;
}

static bool has_tangent(const pl_dae_curve *curve, const pl_dae_accessor *tangents, size_t item) {
    return are_numbers(tangents, item, curve->width * tangent_width(curve, tangents));
}

/* Exporters that sample each frame call their keys BEZIER, and give them no tangents. */
static pl_dae_interpolation read_interpolation(pl_dae *dae, const pl_xml_element *sampler,
                                               const pl_dae_curve *curve, pl_span name,
                                               size_t key) {
    bool has_tangents = has_tangent(curve, curve->out_tangents, curve->keys[key].item) &&
                        has_tangent(curve, curve->in_tangents, curve->keys[key + 1].item);
    if (has_tangents && pl_span_is_among(name, "bezier hermite cardinal")) {
        return pl_span_is(name, "BEZIER") ? PL_DAE_BEZIER : PL_DAE_HERMITE;
    }
    if (pl_span_is_among(name, "cardinal bspline")) {
        PL_DAE_WARN(dae, "unsupported-animation", sampler, "%.*s keys are joined by straight lines",
                    PL_SPAN_ARGS(name));
    }
    return pl_span_is(name, "STEP") ? PL_DAE_STEP : PL_DAE_LINEAR;
}

static bool is_moving(pl_span behavior) {
    return behavior.size > 0 && !pl_span_is_among(behavior, "constant undefined");
}

/* Maya says it in an extra of the animation, which may have thousands of samplers. So each
 * animation is searched once. */
static bool goes_on(pl_dae *dae, const pl_xml_element *sampler, const char *attribute,
                    const char *extra) {
    pl_span stated = pl_dae_attribute(sampler, attribute);
    if (stated.size > 0) {
        return is_moving(stated);
    }
    uint32_t *known =
        pl_table_place(dae->load, &dae->infinities, sampler->parent->offset, pl_span_of(extra));
    if (known && *known == PL_NONE) {
        *known = is_moving(pl_dae_text(pl_dae_extra(sampler->parent, extra)));
    }
    return known && *known;
}

static void read_keys(pl_dae *dae, const pl_xml_element *sampler, const pl_dae_accessor *times,
                      pl_dae_curve *curve) {
    for (uint32_t i = 0; i < times->count; i++) {
        float time = pl_dae_value(times, i, 0);
        bool is_in_order = curve->key_count == 0 || time >= curve->keys[curve->key_count - 1].time;
        if (fabsf(time) < FLT_MAX / 4 && is_in_order &&
            are_numbers(curve->outputs, i, curve->width)) {
            curve->keys[curve->key_count++] = (pl_dae_key){time, i, PL_DAE_LINEAR};
        }
    }
    if (curve->key_count < times->count) {
        PL_DAE_WARN(dae, "bad-key", sampler,
                    "keys that are out of order or are no numbers are left out");
    }
    const pl_dae_accessor *names = pl_dae_names_of(dae, pl_dae_input(sampler, "INTERPOLATION"));
    for (size_t i = 0; names && names->count > 0 && i + 1 < curve->key_count; i++) {
        pl_span name = pl_dae_word(names, PL_MIN(curve->keys[i].item, names->count - 1));
        curve->keys[i].interpolation = read_interpolation(dae, sampler, curve, name, i);
    }
}

const pl_dae_curve *pl_dae_curve_of(pl_dae *dae, pl_xml_element *sampler) {
    pl_dae_curve *curve = sampler ? sampler->user : NULL;
    if (!sampler || curve) {
        return curve && curve->key_count > 0 ? curve : NULL;
    }
    const pl_dae_accessor *times = pl_dae_numbers_of(dae, pl_dae_input(sampler, "INPUT"), 1);
    const pl_dae_accessor *outputs = pl_dae_numbers_of(dae, pl_dae_input(sampler, "OUTPUT"), 1);
    curve = sampler->user = pl_scratch_record(dae->load, 1, sizeof *curve);
    if (!curve || !times || !outputs || times->count == 0 || outputs->count == 0) {
        return NULL;
    }
    *curve = (pl_dae_curve){
        .keys = pl_scratch_record(dae->load, times->count, sizeof(pl_dae_key)),
        .width = outputs->run_size,
        .outputs = outputs,
        .in_tangents = pl_dae_numbers_of(dae, pl_dae_input(sampler, "IN_TANGENT"), 2),
        .out_tangents = pl_dae_numbers_of(dae, pl_dae_input(sampler, "OUT_TANGENT"), 2),
        .goes_on_before = goes_on(dae, sampler, "pre_behavior", "pre_infinity"),
        .goes_on_after = goes_on(dae, sampler, "post_behavior", "post_infinity")};
    if (curve->keys &&
        pl_count_effort(dae->load, times->count + (uint64_t)outputs->count * curve->width)) {
        read_keys(dae, sampler, times, curve);
    }
    return curve->key_count > 0 ? curve : NULL;
}

/* ---- Playing ------------------------------------------------------------------------------- */

/* The last key at or before the time, or the first. */
static const pl_dae_key *find_key(const pl_dae_curve *curve, double time) {
    size_t low = 0;
    for (size_t high = curve->key_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(curve->keys[middle].time <= time ? &low : &high) = middle;
    }
    return &curve->keys[low];
}

/* A Bezier handle, measured from the span's first key: in shares of the span, and in value. */
typedef struct handle {
    double share, rise;
} handle;

/* `end` is 0 for the handle out of the key, and 1 for that into the next. A Hermite tangent is the
 * rate of change over the whole span, which is three times the way to the handle. */
static handle handle_of(const pl_dae_curve *curve, const pl_dae_key *key, size_t end,
                        size_t component) {
    const pl_dae_accessor *tangents = end == 0 ? curve->out_tangents : curve->in_tangents;
    size_t width = tangent_width(curve, tangents);
    const float *stated = pl_dae_run_of(tangents, key[end].item) + component * width;
    double span = (double)key[1].time - key->time;
    double first = pl_dae_run_of(curve->outputs, key->item)[component];
    handle found = {width == 2 ? (stated[0] - (double)key->time) / span : (double)(end + 1) / 3,
                    stated[width - 1] - first};
    if (key->interpolation == PL_DAE_HERMITE) {
        double third = end == 0 ? 1.0 / 3 : -1.0 / 3;
        found.share = (double)end + third * (width == 2 ? stated[0] / span : 1);
        found.rise = pl_dae_run_of(curve->outputs, key[end].item)[component] - first +
                     third * stated[width - 1];
    }
    found.share = fmax(0, fmin(found.share, 1));
    return found;
}

static plinth_transform pieces_of(const float rows[16]) {
    float matrix[16];
    for (size_t i = 0; i < 16; i++) {
        matrix[i] = rows[i % 4 * 4 + i / 4];
    }
    return pl_decompose(matrix);
}

/* Replaces the rotation and scale of a matrix that is listed row by row. */
static void turn_between(const float from[16], const float to[16], double share, double rows[16]) {
    plinth_transform first = pieces_of(from), second = pieces_of(to);
    pl_slerp(first.rotation, second.rotation, (float)share, first.rotation);
    pl_mix(first.scale, second.scale, (float)share, 3, first.scale);
    float matrix[16];
    pl_compose(&first, matrix);
    for (size_t i = 0; i < 9; i++) {
        rows[i / 3 * 4 + i % 3] = matrix[i % 3 * 4 + i / 3];
    }
}

void pl_dae_play(const pl_dae_curve *curve, double time, bool is_matrix, size_t count,
                 double *numbers) {
    const pl_dae_key *key = find_key(curve, time);
    const float *from = pl_dae_run_of(curve->outputs, key->item);
    bool holds = time <= key->time || key == &curve->keys[curve->key_count - 1] ||
                 key->interpolation == PL_DAE_STEP;
    const float *to = holds ? from : pl_dae_run_of(curve->outputs, key[1].item);
    double share = holds ? 0 : (time - key->time) / ((double)key[1].time - key->time);
    bool is_straight = holds || key->interpolation == PL_DAE_LINEAR;
    for (size_t i = 0; i < count; i++) {
        double rise = (double)to[i] - from[i];
        if (is_straight) {
            numbers[i] = from[i] + rise * share;
            continue;
        }
        handle out = handle_of(curve, key, 0, i), in = handle_of(curve, key, 1, i);
        numbers[i] = from[i] + pl_bezier(out.rise, in.rise, rise,
                                         pl_bezier_parameter(out.share, in.share, share));
    }
    if (is_matrix && is_straight && !holds) {
        turn_between(from, to, share, numbers);
    }
}
