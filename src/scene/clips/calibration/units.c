/* Finds how much larger the target is than the source, by the median of their bones' ratios, and
 * which nodes' scales stand for units and not for a pose. */
#include "scene/clips/calibration/pairs.h"

#include "scene/rigs.h"

#include <stdlib.h>

#define SAME_RATIO 2e-3
/* Fewer bones than this may all have been moved by the pose. */
#define FEWEST_TELLING_BONES 3

static bool is_same_ratio(double a, double b) {
    return fabs(a - b) <= SAME_RATIO * b;
}

/* The ratio between two units of length that this is, or else 0. */
static double as_unit_ratio(double ratio) {
    static const double units[] = {1, 2.54, 1 / 0.3048, 30.48, 1 / 0.0254, 100, 1000};
    for (size_t i = 0; i < PL_COUNT_OF(units); i++) {
        if (is_same_ratio(ratio, units[i]) || is_same_ratio(1 / ratio, units[i])) {
            return ratio < 1 ? 1 / units[i] : units[i];
        }
    }
    return 0;
}

/* A node that grows from nothing is compared at its largest. */
static double full_scale_ratio(const pl_node_pair *pair, const plinth_track *track) {
    double largest = 0;
    for (size_t i = 0; i < track->key_count; i++) {
        plinth_transform keyed = pair->source->transform;
        memcpy(keyed.scale, pl_value_of_key(track, i), sizeof keyed.scale);
        bool vanishes = keyed.scale[0] == 0 && keyed.scale[1] == 0 && keyed.scale[2] == 0;
        largest = vanishes ? largest : fmax(largest, fabs(pl_similarity_of(&keyed).scale));
    }
    return fabs(pl_similarity_of(&pair->target->transform).scale) / largest;
}

/* How much of the difference in a node's own scale is one of units. */
static double own_units_of(const pl_binding *binding, const pl_node_pair *pair) {
    const pl_keyed_node *keyed = &binding->keyed[pair->source->index];
    const pl_node_pair *parent = pair->parent;
    bool holds_skeleton = pair->is_armature && pair->is_above_joint;
    if (!holds_skeleton && (pair->is_below_joint || (parent && !parent->is_armature))) {
        return 1;
    }
    bool varies = keyed->varying & PL_PROPERTY_BIT(PLINTH_PROPERTY_SCALE);
    double ratio = varies ? full_scale_ratio(pair, keyed->tracks[PLINTH_PROPERTY_SCALE])
                          : fabs(pair->own_scale_ratio);
    double units = holds_skeleton && !varies ? ratio : as_unit_ratio(ratio);
    return isnormal(units) ? units : 1;
}

/* While each correction's scale is still times the world's. */
static double scale_above(const pl_node_pair *pair) {
    return pair->parent ? pair->parent->correction.scale : 1;
}

static double ratio_of_bone(const pl_node_pair *bone) {
    double ratio = pl_length(bone->target_local.shift) * fabs(scale_above(bone)) /
                   pl_length(bone->source_local.shift);
    return isnormal(ratio) ? ratio : 1;
}

static int compare_ratios(const void *a, const void *b) {
    return PL_COMPARE(*(const double *)a, *(const double *)b);
}

static double choose_scale(const pl_calibration *calibration, double *ratios) {
    size_t count = calibration->bone_count, agreeing = 0;
    double expected = calibration->expected_world.scale;
    if (count == 0) {
        return expected;
    }
    qsort(ratios, count, sizeof *ratios, compare_ratios);
    double median = ratios[count / 2], units = as_unit_ratio(median / expected);
    if (units > 0) {
        return expected * units;
    }
    for (size_t i = 0; i < count; i++) {
        agreeing += is_same_ratio(ratios[i], median);
    }
    bool is_told = calibration->is_skinned ? count >= FEWEST_TELLING_BONES || agreeing > 1
                                           : agreeing > 1 && 2 * agreeing > count;
    return is_told ? median : expected;
}

bool pl_find_units(pl_calibration *calibration) {
    pl_binding *binding = calibration->binding;
    pl_node_pair *pairs = calibration->pairs, *end = pairs + calibration->count;
    double *ratios = pl_allocate(binding->builder->load, calibration->bone_count, sizeof *ratios);
    if (!ratios) {
        return false;
    }
    size_t count = 0;
    for (pl_node_pair *pair = pairs; pair < end; pair++) {
        /* Nodes in between that only one side has are never a pose. */
        double between =
            pair->target_local.scale / pair->source_local.scale / pair->own_scale_ratio;
        double own = own_units_of(binding, pair);
        double scale = scale_above(pair) * between * own;
        pair->has_own_units = !is_same_ratio(own, 1);
        pair->correction = pl_no_change();
        pair->correction.scale = isnormal(scale) ? scale : 1;
        if (pair->is_bone) {
            ratios[count++] = ratio_of_bone(pair);
        }
    }
    binding->world.scale = choose_scale(calibration, ratios);
    for (pl_node_pair *pair = end; pair-- > pairs;) {
        pair->has_same_length =
            pair->is_bone && is_same_ratio(ratio_of_bone(pair), binding->world.scale);
        pair->correction.scale /= binding->world.scale;
    }
    pl_release(binding->builder->load, ratios);
    return true;
}
