/* Splits a clip into the travel of the whole character, and the rest.
 *
 * The travel at a time is the move along the ground that takes the root from where it starts to
 * where it is then. A pose plays in place once that is undone. Each loop of the clip starts where
 * the last one ended, so the travel after n loops and t seconds is travel(end)^n * travel(t). */
#include "base/math/affine.h"
#include "base/math/matrix.h"
#include "base/math/quaternion.h"
#include "base/math/transform.h"
#include "scene/pose/keys.h"
#include "scene/pose/pose.h"
#include "scene/rigs.h"

/* More loops than this can't be counted in a double. */
#define MOST_LOOPS 1e15
/* A root is sought this far below the highest node that moves, by a poll of so many tracks. */
#define LEVELS_SEARCHED 4
#define TRACKS_POLLED 256
/* A loop that ends within this share of where it starts goes nowhere. */
#define NO_DISTANCE 1e-3

/* A turn about +Y, and then a shift. */
typedef struct travel {
    pl_quaternion turn;
    pl_vector shift;
} travel;

static travel no_travel(void) {
    return (travel){.turn = pl_no_rotation()};
}

/* Applies `second` and then `first`. */
static travel join_travels(travel first, travel second) {
    return (travel){pl_unit_quaternion(pl_quaternion_product(first.turn, second.turn)),
                    pl_plus(pl_rotated(first.turn, second.shift), first.shift)};
}

static travel reverse_travel(travel forward) {
    pl_quaternion back = pl_conjugate(forward.turn);
    return (travel){back, pl_rotated(back, pl_scaled(forward.shift, -1))};
}

static travel repeat_travel(travel once, double times) {
    travel all = no_travel();
    once = times < 0 ? reverse_travel(once) : once;
    for (uint64_t left = (uint64_t)fabs(times); left > 0; left /= 2) {
        all = left % 2 ? join_travels(all, once) : all;
        once = join_travels(once, once);
    }
    return all;
}

static pl_affine world_at(const plinth_animation *animation, const plinth_node *node,
                          float seconds) {
    pl_affine world = pl_affine_identity();
    for (; node; node = node->parent) {
        plinth_transform transform = node->transform;
        float matrix[16];
        memcpy(matrix, node->node_to_parent, sizeof matrix);
        for (size_t i = 0; i < animation->track_count; i++) {
            const plinth_track *track = animation->tracks[i];
            if (track->node == node && track->property != PLINTH_PROPERTY_MORPH_WEIGHTS) {
                pl_sample_track(track, seconds, pl_transform_values(&transform, track->property));
                pl_compose(&transform, matrix);
            }
        }
        pl_affine local = pl_affine_from_floats(matrix);
        world = pl_affine_product(&local, &world);
    }
    return world;
}

static pl_quaternion rotation_of_affine(const pl_affine *matrix) {
    float floats[16];
    pl_affine_store(matrix, floats);
    return pl_quaternion_at(pl_decompose(floats).rotation);
}

typedef struct journey {
    const plinth_animation *animation;
    const plinth_node *root;
    uint32_t flags;
    pl_affine start;
} journey;

static travel travel_at(const journey *of, double seconds) {
    pl_affine now = world_at(of->animation, of->root, (float)seconds);
    travel result = no_travel();
    if (of->flags & PLINTH_ROOT_TURN) {
        pl_quaternion since = pl_quaternion_product(rotation_of_affine(&now),
                                                    pl_conjugate(rotation_of_affine(&of->start)));
        result.turn = pl_twist_about(since, (pl_vector){0, 1, 0});
    }
    result.shift = pl_minus(now.translation, pl_rotated(result.turn, of->start.translation));
    result.shift.y = of->flags & PLINTH_ROOT_HEIGHT ? result.shift.y : 0;
    return result;
}

void plinth_root_motion(const plinth_animation *animation, const plinth_node *root, uint32_t flags,
                        double from, double to, float matrix[16]) {
    pl_set_identity(matrix);
    double length = animation ? animation->duration : 0;
    if (!root || !(fabs(from) + fabs(to) < MOST_LOOPS * length)) {
        return;
    }
    const journey of = {animation, root, flags, world_at(animation, root, 0)};
    double first_loop = floor(from / length), last_loop = floor(to / length);
    travel moved = travel_at(&of, to - last_loop * length);
    if (first_loop != last_loop) {
        moved = join_travels(repeat_travel(travel_at(&of, length), last_loop - first_loop), moved);
    }
    moved = join_travels(reverse_travel(travel_at(&of, from - first_loop * length)), moved);
    plinth_transform pieces = pl_identity_transform();
    pl_store_vector(moved.shift, pieces.translation);
    pl_store_quaternion(moved.turn, pieces.rotation);
    pl_compose(&pieces, matrix);
}

void plinth_pose_remove_root_motion(plinth_pose *pose, const plinth_animation *animation,
                                    const plinth_node *root, uint32_t flags, float seconds) {
    if (!animation || !root || root->index >= pose->scene->node_count ||
        pose->scene->nodes[root->index] != root) {
        return;
    }
    const float *above =
        root->parent ? pose->nodes[root->parent->index].node_to_world : pl_identity;
    pl_affine to_world = pl_affine_from_floats(above), to_parent;
    if (!pl_affine_invert(&to_world, &to_parent)) {
        return;
    }
    const journey of = {animation, root, flags, world_at(animation, root, 0)};
    travel back = reverse_travel(travel_at(&of, seconds));
    pl_posed_node *posed = &pose->nodes[root->index];
    pl_vector place = pl_rotated(back.turn, pl_vector_at(posed->node_to_world + 12, 0));
    pl_store_vector(pl_affine_point(&to_parent, pl_plus(place, back.shift)),
                    posed->transform.translation);

    /* The same turn, about the parent's idea of +Y. A mirror reverses its sense. */
    pl_vector up = pl_unit_or(to_parent.y, (pl_vector){0, 1, 0});
    double sine = pl_determinant(above) < 0 ? -back.turn.v.y : back.turn.v.y;
    pl_quaternion turn = {pl_scaled(up, sine), back.turn.w};
    pl_store_quaternion(pl_quaternion_product(turn, pl_quaternion_at(posed->transform.rotation)),
                        posed->transform.rotation);
    pl_normalize_quaternion(posed->transform.rotation);
    posed->has_moved = true;
    plinth_pose_update(pose);
}

/* ---- Finding the root ---------------------------------------------------------------------- */

/* How many ancestors it has, or `most` if that is fewer. */
static size_t depth_up_to(const plinth_node *node, size_t most) {
    size_t depth = 0;
    for (; node->parent && depth < most; node = node->parent) {
        depth++;
    }
    return depth;
}

static size_t poll_step(const plinth_animation *animation) {
    return 1 + animation->track_count / TRACKS_POLLED;
}

/* Of an even sample of the tracks, how many are of this node or below it. */
static size_t count_tracks_below(const plinth_animation *animation, const plinth_node *top) {
    size_t count = 0;
    for (size_t i = 0; i < animation->track_count; i += poll_step(animation)) {
        const plinth_node *node = animation->tracks[i]->node;
        while (node && node->index > top->index) {
            node = node->parent;
        }
        count += node == top;
    }
    return count;
}

static double distance_travelled(const plinth_animation *animation, const plinth_node *node) {
    pl_vector start = world_at(animation, node, 0).translation;
    pl_vector end = world_at(animation, node, animation->duration).translation;
    double distance = pl_length(pl_minus(end, start));
    return distance > NO_DISTANCE * pl_length(start) ? distance : 0;
}

static bool may_be_root(const plinth_track *track, plinth_property property, size_t depth_limit) {
    return track->property == property && depth_up_to(track->node, depth_limit) < depth_limit &&
           pl_track_varies(track);
}

/* A rig's IK targets move as far as its hips and lie as high, but have little below them. A node
 * above the hips may only sway, and leave the travel to them. */
static const plinth_node *find_carrier(const plinth_animation *animation,
                                       plinth_property property) {
    const plinth_track *const *tracks = animation->tracks;
    size_t least_depth = SIZE_MAX - LEVELS_SEARCHED, most_below = 0, best_below = 0;
    for (size_t i = 0; i < animation->track_count; i++) {
        if (may_be_root(tracks[i], property, least_depth)) {
            least_depth = depth_up_to(tracks[i]->node, least_depth);
        }
    }
    const plinth_node *best = NULL;
    double best_distance = 0;
    for (size_t i = 0; i < animation->track_count; i++) {
        if (may_be_root(tracks[i], property, least_depth + LEVELS_SEARCHED)) {
            size_t below = count_tracks_below(animation, tracks[i]->node);
            most_below = PL_MAX(most_below, below);
        }
    }
    if (property == PLINTH_PROPERTY_TRANSLATION &&
        most_below * poll_step(animation) * 4 < animation->track_count) {
        return NULL; /* only something like a jaw slides */
    }
    for (size_t i = 0; i < animation->track_count; i++) {
        const plinth_node *node = tracks[i]->node;
        bool is_candidate = may_be_root(tracks[i], property, least_depth + LEVELS_SEARCHED);
        size_t below = is_candidate ? count_tracks_below(animation, node) : 0;
        if (!is_candidate || 2 * below < most_below) {
            continue;
        }
        double distance = distance_travelled(animation, node);
        if (!best || distance > 2 * best_distance ||
            (2 * distance >= best_distance && below > best_below)) {
            best = node;
            best_distance = distance;
            best_below = below;
        }
    }
    return best;
}

const plinth_node *plinth_find_root(const plinth_animation *animation) {
    const plinth_node *carrier = find_carrier(animation, PLINTH_PROPERTY_TRANSLATION);
    return carrier ? carrier : find_carrier(animation, PLINTH_PROPERTY_ROTATION);
}
