/* A curve's value at any time, between its keys and outside them. */
#include "formats/fbx/animation/curve.h"

#include "base/math/bezier.h"

#include <math.h>

/* The last key at or before the time, or the first. */
static const pl_fbx_key *find_key(pl_fbx_curve *curve, double time) {
    const pl_fbx_key *keys = curve->keys;
    size_t low = keys[curve->recent].time <= time ? curve->recent : 0;
    size_t high =
        low + 2 < curve->key_count && time < keys[low + 2].time ? low + 2 : curve->key_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(keys[middle].time <= time ? &low : &high) = middle;
    }
    curve->recent = low;
    return &keys[low];
}

/* Weights make time a cubic too. */
static double parameter_at(const float weights[2], double share) {
    bool is_plain = weights[0] == PL_FBX_PLAIN_WEIGHT && weights[1] == PL_FBX_PLAIN_WEIGHT;
    return is_plain ? share : pl_bezier_parameter(weights[0], 1 - (double)weights[1], share);
}

static double value_among_keys(pl_fbx_curve *curve, double time) {
    const pl_fbx_key *key = find_key(curve, time);
    if (time <= key->time || key == &curve->keys[curve->key_count - 1]) {
        return key->value;
    }
    const pl_fbx_key *next = key + 1;
    if (key->flags & PL_FBX_KEY_CONSTANT) {
        double jump =
            key->flags & PL_FBX_KEY_NEXT ? key->time + PL_FBX_INSTANT : next->time - PL_FBX_INSTANT;
        return time < jump ? key->value : next->value;
    }
    double span = next->time - key->time;
    double share = (time - key->time) / span;
    double rise = (double)next->value - key->value;
    if (!(key->flags & PL_FBX_KEY_CUBIC)) {
        return key->value + rise * share;
    }
    return key->value + pl_bezier(span * key->weights[0] * key->tangents[0],
                                  rise - span * key->weights[1] * key->tangents[1], rise,
                                  parameter_at(key->weights, share));
}

/* `end` is 0 for where the span from this key starts, and 1 for where it ends. */
static double slope_of_span(const pl_fbx_key *key, size_t end) {
    if (key->flags & PL_FBX_KEY_CONSTANT) {
        return 0;
    }
    return key->flags & PL_FBX_KEY_CUBIC
               ? key->tangents[end]
               : ((double)key[1].value - key->value) / (key[1].time - key->time);
}

static double value_outside(pl_fbx_curve *curve, double time, bool is_after) {
    const pl_fbx_key *first = curve->keys;
    const pl_fbx_key *last = first + curve->key_count - 1;
    const pl_fbx_key *edge = is_after ? last : first;
    const pl_fbx_extrapolation *rule = is_after ? &curve->after : &curve->before;
    if (rule->mode == PL_FBX_KEEP_SLOPE) {
        double slope = is_after ? slope_of_span(last - 1, 1) : slope_of_span(first, 0);
        return edge->value + slope * (time - edge->time);
    }
    double period = last->time - first->time;
    double cycles = ceil((fabs(time - edge->time) - PL_FBX_INSTANT) / period);
    if (cycles < 1 || rule->cycles < 1) {
        return edge->value;
    }
    double cycle = copysign(PL_MIN(cycles, rule->cycles), time - edge->time);
    double inside = time - cycle * period;
    if (rule->mode == PL_FBX_MIRROR && fmod(cycle, 2) != 0) {
        inside = first->time + last->time - inside;
    }
    double rise = rule->mode == PL_FBX_REPEAT_RISING ? (double)last->value - first->value : 0;
    return value_among_keys(curve, inside) + cycle * rise;
}

double pl_fbx_curve_value(pl_fbx_curve *curve, double time) {
    if (curve->key_count == 1) {
        return curve->keys->value;
    }
    bool is_after = time > curve->keys[curve->key_count - 1].time;
    return is_after || time < curve->keys->time ? value_outside(curve, time, is_after)
                                                : value_among_keys(curve, time);
}
