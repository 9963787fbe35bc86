/* What two skeletons tell about each other's units and axes.
 *
 * A clip file's rest pose is often its first frame, so a rotation or a scale that differs there may
 * be a pose. The evidence that no pose changes comes first: where each joint lies in its parent's
 * space, which is here called a bone. Rest poses decide only what the bones leave open. */
#ifndef PL_SCENE_CLIPS_CALIBRATION_PAIRS_H
#define PL_SCENE_CLIPS_CALIBRATION_PAIRS_H

#include "scene/clips/binding.h"

/* Two directions or rotations whose cosine is above this differ only by rounding. */
#define PL_SAME_COSINE 0.99999

/* Two nodes with one name. Their reference poses are the bind poses if both scenes have skins, and
 * otherwise the rest poses. */
typedef struct pl_node_pair {
    const plinth_node *source, *target;
    struct pl_node_pair *parent; /* the nearest above it in the target, or NULL */
    struct pl_node_pair *first_child;
    pl_similarity source_local, target_local; /* from each to that parent, or to the world */
    pl_similarity target_world;
    double own_scale_ratio; /* the target node's own scale over the source's */

    bool is_joint, is_below_joint, is_above_joint; /* of the target's skins */
    bool is_armature; /* it holds a skeleton and is no part of it; exporters turn and scale these */
    bool is_bone;     /* it lies at a fixed distance from its parent, in both */
    bool has_same_length; /* as a bone, once the units are allowed for */
    bool has_own_units;

    /* The longest bone from it, and the one that is most across that; or NULL. */
    const struct pl_node_pair *main_bone, *cross_bone;
    pl_similarity correction;
} pl_node_pair;

typedef struct pl_calibration {
    pl_binding *binding;
    pl_node_pair *pairs; /* parents first */
    size_t count, bone_count;
    bool is_skinned;
    /* What the load options alone would make of the same file. */
    pl_similarity expected_world;
    bool has_guessed_axes;
} pl_calibration;

/* Fills in the pairs, in a block, up to `is_bone`, and their main and cross bones. */
bool pl_list_pairs(pl_calibration *calibration);

/* Sets the scale of the binding's `world` and of each correction. */
bool pl_find_units(pl_calibration *calibration);

/* Sets the rotation of each correction, for the binding's `world`. */
bool pl_find_bone_axes(pl_calibration *calibration);

static inline pl_vector pl_direction_of(pl_vector vector) {
    return pl_unit_or(vector, (pl_vector){0, 0, 0});
}

#endif
