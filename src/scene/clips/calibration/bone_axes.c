/* Finds the turn between each joint's axes in the target and in the source.
 *
 * Mostly one turn serves all joints, and it only swaps axes: an exporter's "primary bone axis", or
 * a change from Z up to Y up. The bones tell which of the 24 it is, in any pose. Where a joint has
 * axes of its own, it is taken to be posed alike in both files, and then turned until its bones
 * agree. That is exact if the poses are alike or it has two bones; otherwise its roll is a guess.
 */
#include "scene/clips/calibration/pairs.h"

#define AXIS_SWAP_COUNT 24
/* Cosines: of a bone that points about the same way, as on a character of another build; of two
 * bones that are in line; and of a turn that is more than a pose could hide. */
#define ROUGHLY_ALONG 0.9
#define IN_LINE 0.999
#define SLIGHT_TURN 0.985
/* By how much one such cosine must beat another. */
#define CLEARLY_BETTER 0.5
/* With fewer bones than this share roughly along their partners, no one turn serves. */
#define LEAST_FITTING_SHARE 0.7

typedef struct joint_evidence {
    bool bends;          /* a turn about its own bone would move a joint below it */
    bool has_other_axes; /* its bones are as long in both, but the common turn doesn't fit them */
} joint_evidence;

typedef struct axis_finder {
    pl_calibration *calibration;
    pl_node_pair *pairs, *end;
    joint_evidence *joints;
    pl_quaternion expected, common;
} axis_finder;

/* One of six turns that point +Y along an axis, after one of four about +Y. */
static pl_quaternion axis_swap(size_t index) {
    static const pl_quaternion tilts[] = {{{0, 0, 0}, 1}, {{1, 0, 0}, 1},  {{-1, 0, 0}, 1},
                                          {{0, 0, 1}, 1}, {{0, 0, -1}, 1}, {{1, 0, 0}, 0}};
    static const pl_quaternion rolls[] = {
        {{0, 0, 0}, 1}, {{0, 1, 0}, 1}, {{0, -1, 0}, 1}, {{0, 1, 0}, 0}};
    return pl_unit_quaternion(pl_quaternion_product(tilts[index / 4], rolls[index % 4]));
}

static pl_quaternion nearest_axis_swap(pl_quaternion turn) {
    pl_quaternion best = axis_swap(0);
    for (size_t i = 1; i < AXIS_SWAP_COUNT; i++) {
        pl_quaternion swap = axis_swap(i);
        best = pl_rotation_cosine(swap, turn) > pl_rotation_cosine(best, turn) ? swap : best;
    }
    return best;
}

static bool is_same_turn(pl_quaternion a, pl_quaternion b) {
    return pl_rotation_cosine(a, b) > PL_SAME_COSINE;
}

/* How well a correction of its parent lays a node's offset along the source's, as a cosine. */
static double fit_of(const pl_node_pair *pair, pl_quaternion of_parent) {
    return pl_dot(pl_rotated(of_parent, pl_direction_of(pair->target_local.shift)),
                  pl_direction_of(pair->source_local.shift));
}

/* The node's correction if it is posed alike in both, for this one of its parent. */
static pl_quaternion if_posed_alike(const pl_node_pair *pair, pl_quaternion of_parent) {
    return pl_quaternion_product(pl_conjugate(pair->source_local.rotation),
                                 pl_quaternion_product(of_parent, pair->target_local.rotation));
}

static pl_quaternion correction_above(const axis_finder *finder, const pl_node_pair *pair) {
    return pair->parent ? pair->parent->correction.rotation
                        : pl_conjugate(finder->calibration->binding->world.rotation);
}

/* ---- One turn for all ---------------------------------------------------------------------- */

/* Each bone counts up to 1. Where they tie, as along a straight chain, the joints that rest alike
 * decide, then what the options suggest, and last the way that the topmost joints face. */
static double score_common_turn(const axis_finder *finder, pl_quaternion turn) {
    const pl_calibration *calibration = finder->calibration;
    bool has_telling_bones = calibration->is_skinned || calibration->bone_count > 1;
    double score = !is_same_turn(turn, finder->expected) ? 0 : has_telling_bones ? 0.004 : 3;
    double facing = 0;
    for (const pl_node_pair *pair = finder->pairs; pair < finder->end; pair++) {
        score += pair->is_bone ? fit_of(pair, turn) : 0;
        if (pair->parent && !pair->parent->is_armature) {
            score += is_same_turn(if_posed_alike(pair, turn), turn) ? 0.01 : 0;
        } else if (!pair->is_armature) {
            pl_quaternion above =
                pair->parent ? if_posed_alike(pair->parent, correction_above(finder, pair->parent))
                             : correction_above(finder, pair);
            pl_quaternion rested = if_posed_alike(pair, above);
            bool is_exported_so =
                pair->has_own_units || (pair->parent && pair->parent->has_own_units);
            bool is_told = is_exported_so && !has_telling_bones && is_same_turn(rested, turn);
            facing = fmax(facing, is_told ? 4 : 0.001 * (1 + pl_rotation_cosine(rested, turn)));
        }
    }
    return score + facing;
}

static void choose_common_turn(axis_finder *finder) {
    double best = -INFINITY;
    for (size_t i = 0; i < AXIS_SWAP_COUNT; i++) {
        double score = score_common_turn(finder, axis_swap(i));
        if (score > best) {
            best = score;
            finder->common = axis_swap(i);
        }
    }
}

/* ---- A turn for each ----------------------------------------------------------------------- */

/* The turn between two unit vectors by the shortest way. Opposites turn about `fallback`. */
static pl_quaternion shortest_turn(pl_vector from, pl_vector to, pl_vector fallback) {
    double cosine = pl_dot(from, to);
    return cosine > -1 + 1e-9 ? pl_unit_quaternion((pl_quaternion){pl_cross(from, to), 1 + cosine})
                              : (pl_quaternion){fallback, 0};
}

static pl_vector direction_across(pl_vector axis, pl_vector vector) {
    return pl_direction_of(pl_minus(vector, pl_scaled(axis, pl_dot(axis, vector))));
}

static pl_quaternion fit_to_bones(const pl_node_pair *joint, pl_quaternion turn) {
    if (!joint->main_bone) {
        return turn;
    }
    pl_vector axis = pl_direction_of(joint->main_bone->source_local.shift);
    pl_vector own = pl_rotated(turn, pl_direction_of(joint->main_bone->target_local.shift));
    pl_vector any = fabs(axis.x) < 0.5 ? (pl_vector){1, 0, 0} : (pl_vector){0, 0, 1};
    turn = pl_quaternion_product(shortest_turn(own, axis, direction_across(axis, any)), turn);
    if (joint->cross_bone) {
        own = direction_across(axis, pl_rotated(turn, joint->cross_bone->target_local.shift));
        pl_vector wanted = direction_across(axis, joint->cross_bone->source_local.shift);
        turn = pl_quaternion_product(shortest_turn(own, wanted, axis), turn);
    }
    return pl_unit_quaternion(turn);
}

/* Exporters disagree on whether an armature or the joints in it carry the turn to Y up. One that
 * merely faces another way has been placed so, and its clips should go along. */
static pl_quaternion correct_armature(const axis_finder *finder, const pl_node_pair *pair,
                                      pl_quaternion usual) {
    pl_quaternion rested = if_posed_alike(pair, correction_above(finder, pair));
    pl_vector up = pl_rotated(pl_conjugate(pair->target_world.rotation), (pl_vector){0, 1, 0});
    const pl_node_pair *child = pair->first_child;
    pl_quaternion swap = nearest_axis_swap(rested);
    bool keeps_up = pl_dot(pl_rotated(usual, up), pl_rotated(rested, up)) > ROUGHLY_ALONG &&
                    fit_of(child, usual) > fit_of(child, swap) - CLEARLY_BETTER;
    bool suits_child = pl_length(child->target_local.shift) > 0
                           ? fit_of(child, usual) > PL_SAME_COSINE
                           : is_same_turn(if_posed_alike(child, usual), finder->common);
    return keeps_up || suits_child ? usual : swap;
}

static pl_quaternion correct_pair(const axis_finder *finder, const pl_node_pair *pair,
                                  bool has_own_axes) {
    if (pair->is_armature) {
        return correct_armature(finder, pair, finder->expected);
    }
    pl_quaternion rested = if_posed_alike(pair, correction_above(finder, pair));
    if (has_own_axes) {
        return fit_to_bones(pair, rested);
    }
    /* A root joint that only carries the hips about serves as an armature. */
    bool is_root = !pair->is_below_joint && pair->is_joint && pair->first_child && !pair->main_bone;
    return is_root && is_same_turn(rested, nearest_axis_swap(rested))
               ? correct_armature(finder, pair, finder->common)
               : finder->common;
}

/* ---- Choosing between them ----------------------------------------------------------------- */

static pl_vector world_direction_of(const pl_node_pair *bone) {
    return pl_rotated(bone->parent->target_world.rotation,
                      pl_direction_of(bone->target_local.shift));
}

/* Returns whether the common turn fits most bones. */
static bool weigh_bones(const axis_finder *finder) {
    size_t fitting = 0;
    for (const pl_node_pair *pair = finder->end; pair-- > finder->pairs;) {
        if (!pair->is_bone) {
            continue;
        }
        joint_evidence *parent = &finder->joints[pair->parent - finder->pairs];
        parent->bends |= finder->joints[pair - finder->pairs].bends || pair->parent->cross_bone ||
                         (pair->main_bone && pl_dot(world_direction_of(pair),
                                                    world_direction_of(pair->main_bone)) < IN_LINE);
        double fit = fit_of(pair, finder->common);
        bool is_telling = pair == pair->parent->main_bone || pair == pair->parent->cross_bone;
        parent->has_other_axes |= is_telling && pair->has_same_length && fit < IN_LINE;
        fitting += fit > ROUGHLY_ALONG;
    }
    return (double)fitting >= LEAST_FITTING_SHARE * (double)finder->calibration->bone_count;
}

/* With a turn for each joint: whether all bones then lie alike with no help from fit_to_bones,
 * though the whole skeleton may face another way. */
static bool are_posed_alike(const axis_finder *finder) {
    for (const pl_node_pair *pair = finder->pairs; pair < finder->end; pair++) {
        const pl_node_pair *joint = pair->is_bone ? pair->parent : NULL;
        if (joint) {
            pl_quaternion turn = joint->is_bone
                                     ? if_posed_alike(joint, joint->parent->correction.rotation)
                                     : joint->correction.rotation;
            if (fit_of(pair, turn) < PL_SAME_COSINE) {
                return false;
            }
        }
    }
    return true;
}

/* A leaf's turn, or a roll in a straight chain, may be a held pose. Any other would have moved a
 * joint, so where the poses are alike it is a difference of axes. */
static bool has_turns_that_no_pose_explains(const axis_finder *finder) {
    for (const pl_node_pair *pair = finder->pairs; pair < finder->end; pair++) {
        const joint_evidence *joint = &finder->joints[pair - finder->pairs];
        if (joint->has_other_axes ||
            (joint->bends && pair->is_bone &&
             pl_rotation_cosine(pair->correction.rotation, finder->common) < SLIGHT_TURN)) {
            return true;
        }
    }
    return false;
}

bool pl_find_bone_axes(pl_calibration *calibration) {
    pl_load *load = calibration->binding->builder->load;
    axis_finder finder = {.calibration = calibration,
                          .pairs = calibration->pairs,
                          .end = calibration->pairs + calibration->count,
                          .joints =
                              pl_allocate_zeroed(load, calibration->count, sizeof(joint_evidence)),
                          .expected = pl_conjugate(calibration->expected_world.rotation)};
    if (!finder.joints) {
        return false;
    }
    choose_common_turn(&finder);
    bool is_common = weigh_bones(&finder) || !calibration->is_skinned;
    for (pl_node_pair *pair = finder.pairs; pair < finder.end; pair++) {
        pair->correction.rotation = correct_pair(&finder, pair, true);
    }
    bool are_alike = are_posed_alike(&finder);
    calibration->has_guessed_axes = !is_common && !are_alike;
    if (is_common && !(are_alike && has_turns_that_no_pose_explains(&finder))) {
        for (pl_node_pair *pair = finder.pairs; pair < finder.end; pair++) {
            joint_evidence *joint = &finder.joints[pair - finder.pairs];
            joint->has_other_axes |= !pair->main_bone && pair->parent &&
                                     finder.joints[pair->parent - finder.pairs].has_other_axes;
            pair->correction.rotation = correct_pair(&finder, pair, joint->has_other_axes);
            calibration->has_guessed_axes |= joint->has_other_axes;
        }
    }
    pl_release(load, finder.joints);
    return true;
}
