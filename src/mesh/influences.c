/* An insertion sort of each vertex's influences, across the sets of joints and weights. */
#include "mesh/influences.h"

#include <float.h>

#define DEFAULT_INFLUENCES 8

static uint32_t most_influences(const pl_load *load) {
    return load->options.max_influences ? load->options.max_influences : DEFAULT_INFLUENCES;
}

static PL_NOINLINE bool add_set(pl_load *load, pl_channel set[2], uint32_t count) {
    float *joints = pl_allocate_zeroed(load, count, 4 * sizeof(float));
    float *weights = pl_allocate_zeroed(load, count, 4 * sizeof(float));
    if (joints && weights) {
        set[0] = (pl_channel){.values = joints, .count = count};
        set[1] = (pl_channel){.values = weights, .count = count};
    }
    return joints && weights;
}

pl_influences pl_resume_influences(pl_load *load, pl_channel *channels) {
    return (pl_influences){load, channels + PL_JOINTS, most_influences(load)};
}

bool pl_begin_influences(pl_load *load, pl_channel *channels, uint32_t vertex_count,
                         pl_influences *influences) {
    *influences = pl_resume_influences(load, channels);
    return add_set(load, influences->sets, vertex_count);
}

/* Moves lighter influences down from `at` of `set`, which is free, and puts this one before them.
 */
static inline void insert(const pl_influences *influences, const pl_channel *set, size_t first,
                          size_t at, float joint, float weight) {
    for (;; set -= 2, at = 3) {
        float *joints = set[0].values + first, *weights = set[1].values + first;
        for (; at > 0 && weights[at - 1] < weight; at--) {
            joints[at] = joints[at - 1];
            weights[at] = weights[at - 1];
        }
        if (at > 0 || set == influences->sets || set[-1].values[first + 3] >= weight) {
            joints[at] = joint;
            weights[at] = weight;
            return;
        }
        joints[0] = set[-2].values[first + 3];
        weights[0] = set[-1].values[first + 3];
    }
}

bool pl_add_influence(const pl_influences *influences, size_t vertex, uint32_t joint,
                      float weight) {
    pl_channel *set = influences->sets;
    for (size_t room = influences->most; weight > 0 && weight < FLT_MAX / 8; room -= 4, set += 2) {
        if (PL_UNLIKELY(!set->values) && !add_set(influences->load, set, influences->sets->count)) {
            return false;
        }
        const float *joints = set[0].values + 4 * vertex, *weights = set[1].values + 4 * vertex;
        size_t at = 0;
        while (at < 4 && weights[at] > 0 && joints[at] != (float)joint) {
            at++;
        }
        bool drops = at >= room;
        if (at == 4 && !drops) {
            continue;
        }
        at = drops ? room - 1 : at;
        if (!drops || weight > weights[at]) {
            insert(influences, set, 4 * vertex, at, (float)joint,
                   drops ? weight : PL_MIN(weight + weights[at], FLT_MAX / 8));
        }
        return drops;
    }
    return false;
}

static void divide(float *restrict joints, float *restrict weights, double sum) {
    for (size_t i = 0; i < 4; i++) {
        weights[i] = (float)(weights[i] / sum);
    }
    /* The lightest may have been rounded to nothing. */
    for (size_t i = 4; i > 0 && weights[i - 1] == 0; i--) {
        joints[i - 1] = 0;
    }
}

bool pl_finish_influences(const pl_influences *influences, size_t vertex, uint32_t fallback) {
    const pl_channel *sets = influences->sets, *end = sets;
    double sum = 0;
    for (; end < sets + (PL_ORIGINS - PL_JOINTS) && end->values; end += 2) {
        const float *weights = end[1].values + 4 * vertex;
        sum += (double)weights[0] + weights[1] + weights[2] + weights[3];
    }
    if (sum == 0) {
        sets[0].values[4 * vertex] = (float)fallback;
        sets[1].values[4 * vertex] = 1;
        return false;
    }
    for (const pl_channel *set = sets; set < end; set += 2) {
        divide(set[0].values + 4 * vertex, set[1].values + 4 * vertex, sum);
    }
    return true;
}

bool pl_warn_of_dropped_influences(pl_load *load, pl_place place, uint64_t count) {
    return count == 0 ||
           pl_warn_times(load, "dropped-influences", place, count,
                         "a vertex has more than %u joints, so the lightest are dropped; see "
                         "max_influences (--max-influences)",
                         most_influences(load));
}
