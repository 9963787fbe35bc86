/* An insertion sort of each vertex's influences, across the sets of joints and weights. */
#include "mesh/influences.h"

#include <float.h>

#define DEFAULT_INFLUENCES 8

static uint32_t most_influences(const pl_load *load) {
    return load->options.max_influences ? load->options.max_influences : DEFAULT_INFLUENCES;
}

static bool add_set(pl_load *load, pl_channel set[2], uint32_t count) {
    float *joints = pl_allocate_zeroed(load, count, 4 * sizeof(float));
    float *weights = pl_allocate_zeroed(load, count, 4 * sizeof(float));
    if (joints && weights) {
        set[0] = (pl_channel){.values = joints, .count = count};
        set[1] = (pl_channel){.values = weights, .count = count};
    }
    return joints && weights;
}

bool pl_begin_influences(pl_load *load, pl_channel *channels, uint32_t vertex_count,
                         pl_influences *influences) {
    *influences = (pl_influences){load, channels + PL_JOINTS, most_influences(load)};
    return add_set(load, influences->sets, vertex_count);
}

typedef struct slot {
    float *joint, *weight;
} slot;

/* A vertex's heaviest influence has rank 0. */
static inline slot slot_of(const pl_influences *influences, size_t vertex, size_t rank) {
    const pl_channel *set = influences->sets + rank / 4 * 2;
    return (slot){set[0].values + 4 * vertex + rank % 4, set[1].values + 4 * vertex + rank % 4};
}

bool pl_add_influence(const pl_influences *influences, size_t vertex, uint32_t joint,
                      float weight) {
    if (!(weight > 0 && weight < FLT_MAX / 8)) {
        return false;
    }
    size_t rank = 0;
    slot at = slot_of(influences, vertex, 0);
    while (*at.weight > 0 && *at.joint != (float)joint && rank + 1 < influences->most) {
        pl_channel *set = influences->sets + ++rank / 4 * 2;
        if (!set->values && (pl_failed(influences->load) ||
                             !add_set(influences->load, set, influences->sets->count))) {
            return false;
        }
        at = slot_of(influences, vertex, rank);
    }
    bool drops = *at.weight > 0 && *at.joint != (float)joint;
    if (drops && weight <= *at.weight) {
        return true;
    }
    weight = drops ? weight : PL_MIN(weight + *at.weight, FLT_MAX / 8);
    for (; rank > 0 && *slot_of(influences, vertex, rank - 1).weight < weight; rank--) {
        slot lighter = slot_of(influences, vertex, rank - 1);
        *at.joint = *lighter.joint;
        *at.weight = *lighter.weight;
        at = lighter;
    }
    *at.joint = (float)joint;
    *at.weight = weight;
    return drops;
}

bool pl_finish_influences(const pl_influences *influences, size_t vertex, uint32_t fallback) {
    double sum = 0;
    size_t end = 0;
    for (; end < influences->most && influences->sets[end / 2].values; end += 4) {
        const float *weights = slot_of(influences, vertex, end).weight;
        sum += (double)weights[0] + weights[1] + weights[2] + weights[3];
    }
    if (sum == 0) {
        slot first = slot_of(influences, vertex, 0);
        *first.joint = (float)fallback;
        *first.weight = 1;
        return false;
    }
    for (size_t rank = 0; rank < end; rank += 4) {
        slot set = slot_of(influences, vertex, rank);
        for (size_t i = 0; i < 4; i++) {
            set.weight[i] = (float)(set.weight[i] / sum);
            set.joint[i] = set.weight[i] > 0 ? set.joint[i] : 0;
        }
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
