#include "mesh/influences.h"

#include <float.h>

bool pl_add_influence(float joints[4], float weights[4], uint32_t joint, float weight) {
    if (!(weight > 0 && weight < FLT_MAX / 8)) {
        return false;
    }
    size_t at = 0;
    while (at < 3 && weights[at] > 0 && joints[at] != (float)joint) {
        at++;
    }
    bool drops = weights[at] > 0 && joints[at] != (float)joint;
    if (drops && weight <= weights[at]) {
        return true;
    }
    weight = drops ? weight : PL_MIN(weight + weights[at], FLT_MAX / 8);
    for (; at > 0 && weights[at - 1] < weight; at--) {
        joints[at] = joints[at - 1];
        weights[at] = weights[at - 1];
    }
    joints[at] = (float)joint;
    weights[at] = weight;
    return drops;
}

bool pl_finish_influences(float joints[4], float weights[4], uint32_t fallback) {
    double sum = (double)weights[0] + weights[1] + weights[2] + weights[3];
    if (sum == 0) {
        joints[0] = (float)fallback;
        weights[0] = 1;
        return false;
    }
    for (size_t i = 0; i < 4; i++) {
        weights[i] = (float)(weights[i] / sum);
        joints[i] = weights[i] > 0 ? joints[i] : 0;
    }
    return true;
}

bool pl_warn_of_dropped_influences(pl_load *load, pl_place place, uint64_t count) {
    return count == 0 ||
           pl_warn_times(load, "dropped-influences", place, count,
                         "a vertex has more than four joints, so the lightest are dropped");
}
