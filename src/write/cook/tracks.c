/* Gives each track its error bound, cooks them on all threads, and settles which are left out. */
#include "base/jobs.h"
#include "base/math/bounds.h"
#include "base/math/transform.h"
#include "scene/origin.h"
#include "write/cook/keys.h"

#define KEYS_PER_WORKER 20000

/* A short motion in a large model is measured against its own length, down to where it is noise. */
static double translation_error(const pl_error_bounds *bounds, const plinth_track *track) {
    plinth_bounds path = pl_empty_bounds();
    for (size_t key = 0; key < track->key_count; key++) {
        pl_include_point(&path, pl_value_of_key(track, key));
    }
    const plinth_node *parent = track->node->parent;
    double scale = parent ? pl_greatest_scale(parent->node_to_world) : 1;
    double own = PL_MOST_SIZES * pl_size_of_bounds(&path);
    double model = scale > 0 ? bounds->model_size / scale : 0;
    double least = PL_MIN(model / 64, PL_MAX(own, pl_length(pl_vector_at(path.max, 0))));
    return bounds->position * (model > 0 ? PL_MIN(model, PL_MAX(own, least)) : own / PL_MOST_SIZES);
}

/* By the least scale that shows, so that a thin axis or a small pose is as exact as the others. */
static double scale_error(const pl_error_bounds *bounds, const plinth_track *track) {
    double finest = DBL_MAX;
    for (size_t axis = 0; axis < 3; axis++) {
        double least = DBL_MAX, largest = 0;
        for (size_t key = 0; key < track->key_count; key++) {
            double size = fabsf(pl_value_of_key(track, key)[axis]);
            least = size > 0 ? PL_MIN(least, size) : least;
            largest = PL_MAX(largest, size);
        }
        finest = PL_MIN(finest, PL_MAX(least, largest / 1000));
    }
    return finest < DBL_MAX ? bounds->position * finest : 0;
}

static double error_of(const pl_error_bounds *bounds, const plinth_track *track) {
    switch (track->property) {
    case PLINTH_PROPERTY_TRANSLATION: return translation_error(bounds, track);
    case PLINTH_PROPERTY_ROTATION: return bounds->rotation;
    case PLINTH_PROPERTY_MORPH_WEIGHTS: return bounds->weight;
    default: return scale_error(bounds, track);
    }
}

static bool cook_track(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const pl_cooking *cooking = context;
    pl_cooked_track *track = &cooking->tracks.items[task];
    return pl_cook_keys(cooking->load, error_of(&cooking->bounds, track->source), track);
}

static bool differ(const float *first, const float *second, size_t count, double size) {
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        any |= fabs((double)first[i] - second[i]) > 0.001 * size;
    }
    return any;
}

/* A bit for each property in which a joint's rest differs from how it was bound. */
static uint32_t compare_with_bind_pose(const plinth_node *joint, const float mesh_to_joint[16],
                                       const float mesh_to_parent[16]) {
    float joint_to_mesh[16], joint_to_parent[16], opposite[4];
    pl_invert_matrix(mesh_to_joint, joint_to_mesh);
    pl_multiply_matrices(mesh_to_parent, joint_to_mesh, joint_to_parent);
    const plinth_transform bound = pl_decompose(joint_to_parent),
                           rest = pl_decompose(joint->node_to_parent);
    for (size_t i = 0; i < 4; i++) {
        opposite[i] = -bound.rotation[i];
    }
    bool is_moved = differ(rest.translation, bound.translation, 3,
                           pl_length(pl_vector_at(bound.translation, 0)));
    bool is_turned =
        differ(rest.rotation, bound.rotation, 4, 1) && differ(rest.rotation, opposite, 4, 1);
    bool is_scaled = differ(rest.scale, bound.scale, 3, pl_greatest_scale(joint_to_parent));
    return (uint32_t)is_moved << PLINTH_PROPERTY_TRANSLATION |
           (uint32_t)is_turned << PLINTH_PROPERTY_ROTATION |
           (uint32_t)is_scaled << PLINTH_PROPERTY_SCALE |
           (uint32_t)is_scaled << PLINTH_PROPERTY_OUTER_SCALE;
}

/* Those bits for each node. Such a rest pose is a frame of some clip, and another model that plays
 * this one won't have it. */
static uint32_t *find_posed_joints(pl_load *load, const plinth_scene *scene) {
    uint32_t *posed = pl_scratch_record(load, scene->node_count, sizeof *posed);
    uint32_t *places = pl_scratch_record(load, scene->node_count, sizeof *places);
    for (size_t i = 0; posed && places && i < scene->skin_count; i++) {
        const plinth_skin *skin = scene->skins[i];
        for (uint32_t k = 0; k < skin->joint_count; k++) {
            places[skin->joints[k]->index] = k;
        }
        for (size_t k = 0; k < skin->joint_count; k++) {
            const plinth_node *joint = skin->joints[k], *parent = joint->parent;
            size_t above = parent ? places[parent->index] : SIZE_MAX;
            float mesh_to_parent[16];
            if (above < skin->joint_count && skin->joints[above] == parent) {
                memcpy(mesh_to_parent, skin->mesh_to_joint + 16 * above, sizeof mesh_to_parent);
            } else {
                pl_invert_matrix(parent ? parent->node_to_world : pl_identity, mesh_to_parent);
            }
            posed[joint->index] |=
                compare_with_bind_pose(joint, skin->mesh_to_joint + 16 * k, mesh_to_parent);
        }
    }
    return places ? posed : NULL;
}

static float end_of(const plinth_track *track) {
    return track->times[track->key_count - 1];
}

/* A glTF animation ends with its last key. If all the tracks that reach its end are constant, the
 * one key of the first of them moves there. */
static void keep_duration(pl_cooked_track *tracks, size_t count) {
    pl_cooked_track *last = tracks;
    for (pl_cooked_track *track = tracks; track < tracks + count; track++) {
        float end = end_of(track->source);
        bool moves = track->times.count > 1 && !track->is_at_rest;
        last = end > end_of(last->source) || (end == end_of(last->source) && moves) ? track : last;
    }
    last->is_at_rest = false;
    if (last->times.count == 1) {
        *(float *)last->times.bytes = last->times.range.min[0] = last->times.range.max[0] =
            end_of(last->source);
    }
}

/* Tracks with the same first and last time and as many keys count as having the same times. */
static bool count_users_of_times(pl_cooking *cooking) {
    pl_table users = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < cooking->tracks.count; i++) {
            pl_cooked_track *track = &cooking->tracks.items[i];
            const float times[] = {track->source->times[0], end_of(track->source)};
            uint32_t *count =
                pl_table_place(cooking->load, &users, track->source->key_count, PL_KEY_OF(times));
            if (!count) {
                return false;
            }
            *count = *count == PL_NONE ? 1 : *count + (pass == 0);
            track->times_users = *count;
        }
    }
    return true;
}

bool pl_cook_tracks(pl_cooking *cooking) {
    pl_load *load = cooking->load;
    const plinth_scene *scene = cooking->scene;
    uint64_t key_count = 0;
    for (size_t i = 0; i < scene->animation_count; i++) {
        for (size_t k = 0; k < scene->animations[i]->track_count; k++) {
            const plinth_track *track = scene->animations[i]->tracks[k];
            key_count += track->key_count;
            (void)PL_APPEND(load, &cooking->tracks, (pl_cooked_track){.source = track});
        }
    }
    const uint32_t *posed = find_posed_joints(load, scene);
    if (!posed || pl_failed(load) || !count_users_of_times(cooking) ||
        !pl_run_tasks(load, pl_worker_count(load, key_count, KEYS_PER_WORKER),
                      cooking->tracks.count, cook_track, cooking)) {
        return false;
    }
    /* A clip with no mesh is for other models, whose rest poses differ from its own. */
    for (size_t i = 0; i < cooking->tracks.count; i++) {
        pl_cooked_track *track = &cooking->tracks.items[i];
        track->is_at_rest &= scene->mesh_count > 0 &&
                             !(posed[track->source->node->index] >> track->source->property & 1);
    }
    for (size_t i = 0, first = 0; i < scene->animation_count; i++) {
        size_t count = scene->animations[i]->track_count;
        if (count > 0) {
            keep_duration(cooking->tracks.items + first, count);
        }
        first += count;
    }
    return true;
}
