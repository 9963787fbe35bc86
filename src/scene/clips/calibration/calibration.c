/* Runs the steps that find a binding's corrections, and settles which way is up in the source. */
#include "scene/clips/calibration/pairs.h"
#include "scene/owner.h"

/* How many times the clip is looked at, to see whether its character ever stands. */
#define GLANCE_COUNT 16
/* Cosines of a turn from the target's rest: within 30 degrees, and beyond 60. */
#define STANDING 0.866
#define LYING 0.5
/* The share of its distance from zero by which a root may then be off. */
#define NEAR_PLACE 0.15

/* As pl_turn_upright does, in the target's handedness. */
static pl_similarity turn_for_axis(const pl_binding *binding, plinth_axis up) {
    pl_similarity turn = pl_no_change();
    turn.rotation.v = (pl_vector){up == PLINTH_AXIS_Z ? -1 : 0, 0, up == PLINTH_AXIS_X};
    turn.rotation = pl_unit_quaternion(turn.rotation);
    return pl_mirrored_if(binding->scene.left_handed, turn);
}

static pl_similarity as_placed(const pl_binding *binding, const pl_placement *placement) {
    const double *zero = placement->zero;
    pl_similarity placed = turn_for_axis(binding, placement->up);
    placed.scale = placement->scale != 0 ? placement->scale : 1;
    placed.shift = (pl_vector){zero[0], zero[1], binding->scene.left_handed ? -zero[2] : zero[2]};
    return placed;
}

typedef struct world_finder {
    pl_binding *binding;
    pl_vector source_zero, target_zero; /* where each file's zero lies in its scene */
    const pl_node_pair *root;
} world_finder;

static pl_similarity world_with(const world_finder *finder, pl_quaternion turn) {
    pl_similarity world = {turn, finder->binding->world.scale, {0, 0, 0}};
    world.shift = pl_minus(finder->target_zero, pl_moved_by(world, finder->source_zero));
    return world;
}

/* How near the clip's root ever comes to facing as the target's does at rest, as a cosine. */
static double best_likeness(const world_finder *finder, pl_quaternion turn, bool must_be_near) {
    const pl_binding *binding = finder->binding;
    const pl_node_pair *root = finder->root;
    double reach = pl_length(pl_minus(root->target_world.shift, finder->target_zero)), best = -1;
    for (size_t i = 0; i <= GLANCE_COUNT; i++) {
        float seconds = binding->animation->duration * (float)i / GLANCE_COUNT;
        pl_similarity placed = pl_similarity_product(
            world_with(finder, turn), pl_source_space_at(binding, root->source, NULL, seconds));
        double distance = pl_length(pl_minus(placed.shift, root->target_world.shift));
        if (!must_be_near || distance < NEAR_PLACE * reach) {
            pl_quaternion facing =
                pl_quaternion_product(placed.rotation, root->correction.rotation);
            best = fmax(best, pl_rotation_cosine(facing, root->target_world.rotation));
        }
    }
    return best;
}

/* The first whose axes its bones settle, which is usually the hips. */
static const pl_node_pair *find_telling_root(const pl_calibration *calibration) {
    const pl_node_pair *first = NULL;
    for (size_t i = 0; i < calibration->count; i++) {
        const pl_node_pair *pair = &calibration->pairs[i];
        if (pair->cross_bone) {
            return pair;
        }
        first = first || !pair->main_bone ? first : pair;
    }
    return first;
}

/* A file may have another axis up than it says. But its character may be lying down too, so that
 * takes a root that never stands, and that one quarter turn about zero puts just where it rests. */
static bool find_unstated_turn(const world_finder *finder, pl_quaternion *turn) {
    static const pl_vector axes[] = {{-1, 0, 0}, {1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    pl_vector place =
        pl_direction_of(pl_minus(finder->root->target_world.shift, finder->target_zero));
    for (size_t i = 0; i < PL_COUNT_OF(axes); i++) {
        pl_quaternion tried =
            pl_quaternion_product(pl_unit_quaternion((pl_quaternion){axes[i], 1}), *turn);
        if (fabs(pl_dot(place, axes[i])) < LYING && best_likeness(finder, tried, true) > STANDING) {
            *turn = tried;
            return true;
        }
    }
    return false;
}

/* The option `up` may have turned two files that were alike, or set right the one that was not. */
static bool settle_up(pl_calibration *calibration, world_finder *finder) {
    pl_binding *binding = calibration->binding;
    pl_quaternion turn = binding->world.rotation;
    finder->root = find_telling_root(calibration);
    if (!finder->root || best_likeness(finder, turn, false) > LYING) {
        return true;
    }
    pl_quaternion upright = pl_conjugate(turn_for_axis(binding, binding->scene.coming_up).rotation);
    if (best_likeness(finder, upright, false) > LYING) {
        turn = upright;
    } else if (!find_unstated_turn(finder, &turn)) {
        return true;
    } else if (!pl_warn(binding->builder->load, "guessed-up", pl_clips_place(binding),
                        "the clip has another axis up than the model, so it is turned to match")) {
        return false;
    }
    binding->world = world_with(finder, turn);
    return pl_find_bone_axes(calibration);
}

bool pl_calibrate(pl_binding *binding) {
    pl_load *load = binding->builder->load;
    pl_similarity source = as_placed(binding, &pl_owner_of(binding->clips)->placement);
    pl_similarity target = as_placed(binding, &binding->scene.placement);
    pl_calibration calibration = {.binding = binding,
                                  .expected_world =
                                      pl_similarity_product(target, pl_similarity_inverse(source))};
    if (!pl_list_pairs(&calibration) || !pl_find_units(&calibration)) {
        return false;
    }
    world_finder finder = {binding, source.shift, target.shift, NULL};
    binding->world = world_with(&finder, calibration.expected_world.rotation);
    if (!pl_find_bone_axes(&calibration) || !settle_up(&calibration, &finder)) {
        return false;
    }
    for (size_t i = 0; i < calibration.count; i++) {
        binding->corrections[calibration.pairs[i].target->index] = calibration.pairs[i].correction;
    }
    pl_release(load, calibration.pairs);
    return !calibration.has_guessed_axes ||
           pl_warn(load, "guessed-axes", pl_clips_place(binding),
                   "its joints have other axes than the model's and rest in another pose, so some "
                   "may be twisted; export the clip with its skin, or with the model's settings");
}
