/* Turns, mirrors and scales every length and direction that a scene holds. */
#include "scene/change.h"

#include "base/diagnostics.h"
#include "base/jobs.h"
#include "base/math/matrix.h"
#include "scene/animatable.h"
#include "scene/file_order.h"
#include "scene/rigs.h"

#include <math.h>

#define CORNERS_PER_WORKER ((uint64_t)256 << 10)

pl_space_change pl_turn_upright(plinth_axis up) {
    switch (up) {
    case PLINTH_AXIS_X: return (pl_space_change){.from = {1, 0, 2}, .sign = {-1, 1, 1}, .scale = 1};
    case PLINTH_AXIS_Z: return (pl_space_change){.from = {0, 2, 1}, .sign = {1, 1, -1}, .scale = 1};
    default: return (pl_space_change){.from = {0, 1, 2}, .sign = {1, 1, 1}, .scale = 1};
    }
}

/* ---- Values. Those that return false have become too large for a float. --------------------- */

static float handedness_of(const pl_space_change *by) {
    bool swaps_two_axes = by->from[1] != (by->from[0] + 1) % 3;
    return by->sign[0] * by->sign[1] * by->sign[2] * (swaps_two_axes ? -1.0F : 1.0F);
}

/* Adding zero turns -0 into 0. */
static bool change_point(const pl_space_change *by, float point[3]) {
    const float old[3] = {point[0], point[1], point[2]};
    bool fits = true;
    for (size_t axis = 0; axis < 3; axis++) {
        size_t from = by->from[axis];
        point[axis] = (float)((old[from] - by->centre[from]) * by->scale) * by->sign[axis] + 0.0F;
        fits &= !isinf(point[axis]);
    }
    return fits;
}

static bool change_length(const pl_space_change *by, float *length) {
    *length = (float)(*length * by->scale);
    return !isinf(*length);
}

static void change_direction(const pl_space_change *by, float direction[3]) {
    const float old[3] = {direction[0], direction[1], direction[2]};
    for (size_t axis = 0; axis < 3; axis++) {
        direction[axis] = old[by->from[axis]] * by->sign[axis] + 0.0F;
    }
}

/* A mirror reverses the sense of a rotation about the mirrored axis. */
static void change_rotation(const pl_space_change *by, float quaternion[4]) {
    change_direction(by, quaternion);
    for (size_t axis = 0; axis < 3; axis++) {
        quaternion[axis] = quaternion[axis] * handedness_of(by) + 0.0F;
    }
}

static void change_scale(const pl_space_change *by, float scale[3]) {
    const float old[3] = {scale[0], scale[1], scale[2]};
    for (size_t axis = 0; axis < 3; axis++) {
        scale[axis] = old[by->from[axis]];
    }
}

/* The matrices that do to changed points what these did to the old ones. */
static bool change_matrices(const pl_space_change *by, float *matrices, size_t count) {
    bool fits = true;
    for (float *matrix = matrices; matrix < matrices + 16 * count; matrix += 16) {
        float old[16];
        memcpy(old, matrix, sizeof old);
        for (size_t column = 0; column < 3; column++) {
            for (size_t row = 0; row < 3; row++) {
                float sign = by->sign[column] * by->sign[row];
                matrix[4 * column + row] = old[4 * by->from[column] + by->from[row]] * sign + 0.0F;
            }
        }
        fits &= change_point(by, matrix + 12);
    }
    return fits;
}

/* ---- Records ------------------------------------------------------------------------------- */

/* Only the roots are moved; everything below them is relative, and changes in place. */
typedef struct changes {
    pl_space_change moving, in_place;
    bool keeps_brightness;
} changes;

static bool change_node(const changes *both, plinth_node *node) {
    const pl_space_change *by = node->parent ? &both->in_place : &both->moving;
    change_rotation(by, node->transform.rotation);
    change_scale(by, node->transform.scale);
    change_scale(by, node->transform.outer_scale);
    return change_point(by, node->transform.translation) &&
           change_matrices(by, node->node_to_parent, 1) &&
           (node->mesh_to_node == pl_identity ||
            change_matrices(&both->in_place, (float *)node->mesh_to_node, node->instance_count));
}

static bool change_camera(const pl_space_change *by, plinth_camera *camera) {
    change_direction(by, camera->node_direction);
    change_direction(by, camera->node_up);
    return change_length(by, &camera->height) && change_length(by, &camera->near_plane) &&
           change_length(by, &camera->far_plane);
}

static bool change_light(const pl_space_change *by, bool keeps_brightness, plinth_light *light) {
    change_direction(by, light->node_direction);
    bool fits = change_length(by, &light->range);
    float *const grown[] = {&light->intensity, &light->intensity, &light->attenuation[0],
                            &light->attenuation[0], &light->attenuation[1]};
    bool has_place = light->type == PLINTH_LIGHT_POINT || light->type == PLINTH_LIGHT_SPOT;
    for (size_t i = 0; keeps_brightness && has_place && i < PL_COUNT_OF(grown); i++) {
        fits &= change_length(by, grown[i]);
    }
    return fits;
}

static bool change_track(const changes *both, const plinth_track *track) {
    size_t per_key = pl_values_per_key(track);
    bool fits = true;
    for (size_t i = 0; i < track->key_count * per_key; i++) {
        float *value = (float *)track->values + i * track->width;
        bool is_slope = i % per_key != per_key / 2;
        const pl_space_change *by =
            track->node->parent || is_slope ? &both->in_place : &both->moving;
        switch (track->property) {
        case PLINTH_PROPERTY_TRANSLATION: fits &= change_point(by, value); break;
        case PLINTH_PROPERTY_ROTATION: change_rotation(by, value); break;
        case PLINTH_PROPERTY_MORPH_WEIGHTS: break;
        default: change_scale(by, value);
        }
    }
    return fits;
}

static bool change_material(const pl_space_change *by, plinth_material *material) {
    return change_length(by, &material->thickness) &&
           change_length(by, &material->attenuation_distance);
}

/* How many times a track's values grow with the scene's lengths. */
static size_t length_power_of(const plinth_track *track, bool keeps_brightness) {
    if (PL_TRACK_CHANGES(track, PLINTH_PROPERTY_LIGHT, plinth_light, intensity)) {
        return keeps_brightness && track->node->light->type <= PLINTH_LIGHT_SPOT ? 2 : 0;
    }
    if (track->property == PLINTH_PROPERTY_CAMERA) {
        return !PL_TRACK_CHANGES(track, PLINTH_PROPERTY_CAMERA, plinth_camera, fov) &&
               !PL_TRACK_CHANGES(track, PLINTH_PROPERTY_CAMERA, plinth_camera, aspect);
    }
    return PL_TRACK_CHANGES(track, PLINTH_PROPERTY_LIGHT, plinth_light, range) ||
           PL_TRACK_CHANGES(track, PLINTH_PROPERTY_MATERIAL, plinth_material, thickness) ||
           PL_TRACK_CHANGES(track, PLINTH_PROPERTY_MATERIAL, plinth_material, attenuation_distance);
}

static bool change_value_track(const changes *both, const plinth_track *track) {
    bool fits = true;
    for (size_t power = length_power_of(track, both->keeps_brightness); power > 0; power--) {
        for (size_t i = 0; i < track->key_count * pl_values_per_key(track); i++) {
            fits &= change_length(&both->in_place, (float *)track->values + i);
        }
    }
    return fits;
}

static bool change_morphs(const pl_space_change *by, const pl_source *source) {
    bool fits = true;
    for (size_t i = 0; i < source->deltas.count; i++) {
        const pl_deltas *list = &source->deltas.items[i];
        bool is_direction = list->channel == PL_NORMALS || list->channel == PL_TANGENTS;
        for (size_t at = 0; list->channel == PL_POSITIONS && at < list->count; at++) {
            fits &= change_point(by, list->values + 3 * at);
        }
        for (size_t at = 0; is_direction && at < list->count; at++) {
            change_direction(by, list->values + 3 * at);
        }
    }
    return fits;
}

static bool change_records(pl_builder *builder, const changes *both) {
    const pl_space_change *by = &both->in_place;
    bool fits = true;
    for (size_t i = 0; i < builder->nodes.count; i++) {
        fits &= change_node(both, builder->nodes.items[i]);
    }
    for (size_t i = 0; i < builder->cameras.count; i++) {
        fits &= change_camera(by, builder->cameras.items[i]);
    }
    for (size_t i = 0; i < builder->lights.count; i++) {
        fits &= change_light(by, both->keeps_brightness, builder->lights.items[i]);
    }
    for (size_t i = 0; i < builder->skins.count; i++) {
        const plinth_skin *skin = builder->skins.items[i];
        fits &= change_matrices(by, (float *)skin->mesh_to_joint, skin->joint_count);
    }
    for (size_t i = 0; i < builder->tracks.count; i++) {
        fits &= change_track(both, builder->tracks.items[i]);
    }
    for (size_t i = 0; i < builder->value_tracks.count; i++) {
        fits &= change_value_track(both, builder->value_tracks.items[i]);
    }
    for (size_t i = 0; i < builder->materials.list.count; i++) {
        fits &= change_material(by, builder->materials.list.items[i]);
    }
    for (size_t i = 0; i < builder->sources.count; i++) {
        fits &= change_morphs(by, builder->sources.items[i]);
    }
    return fits;
}

/* ---- The scene ----------------------------------------------------------------------------- */

static bool fail_too_large(pl_load *load) {
    return pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load),
                   "at this scale the model is too large for floats; lower scale (--scale)");
}

/* Whether it matters where the nodes' origins are. */
static bool has_pivots(const pl_builder *builder) {
    for (size_t i = 0; i < builder->nodes.count; i++) {
        const plinth_node *node = builder->nodes.items[i];
        if (!pl_is_identity(node->node_to_parent) || node->mesh_to_node != pl_identity ||
            node->camera || node->light || node->skin) {
            return true;
        }
    }
    return builder->tracks.count > 0;
}

static void change_origin(const pl_space_change *by, double origin[3]) {
    const double old[3] = {origin[0], origin[1], origin[2]};
    for (size_t axis = 0; axis < 3; axis++) {
        origin[axis] = old[by->from[axis]] * by->sign[axis] * by->scale + 0.0;
    }
}

bool pl_change_scene(pl_builder *builder, pl_space_change by, pl_space_change *of_meshes) {
    changes both = {by, by, true};
    memset(both.in_place.centre, 0, sizeof by.centre);
    bool roots_move = has_pivots(builder);
    *of_meshes = roots_move ? both.in_place : by;
    both.moving = roots_move ? by : both.in_place;

    change_origin(&by, builder->origin);
    return change_records(builder, &both) || fail_too_large(builder->load);
}

bool pl_change_position_lists(const pl_builder *builder, const pl_space_change *by) {
    bool fits = true;
    for (size_t i = 0; by->scale != 0 && i < builder->position_lists.count; i++) {
        const pl_position_list *list = builder->position_lists.items[i];
        for (size_t k = 0; k < list->count; k++) {
            fits &= change_point(by, list->values + 3 * k);
        }
    }
    return fits || fail_too_large(builder->load);
}

bool pl_change_geometry(pl_load *load, const pl_space_change *by, pl_geometry *geometry) {
    if (by->scale == 0) {
        return true;
    }
    float *normals = pl_values_of(geometry, PL_NORMALS);
    float *tangents = pl_values_of(geometry, PL_TANGENTS);
    float handedness = handedness_of(by);
    bool fits = true;
    for (size_t at = 0; at < (size_t)geometry->vertex_count * geometry->width;
         at += geometry->width) {
        fits &= change_point(by, geometry->vertices + at);
        if (normals) {
            change_direction(by, normals + at);
        }
        if (tangents) {
            change_direction(by, tangents + at);
            tangents[at + 3] *= handedness;
        }
    }
    for (uint32_t i = 0; i < geometry->lod_count; i++) {
        geometry->lods[i].error = pl_nearest_finite(geometry->lods[i].error * by->scale);
    }
    return fits || fail_too_large(load);
}

/* ---- Sources ------------------------------------------------------------------------------- */

static bool fail_in_metres(pl_load *load) {
    return pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load),
                   "in metres the model is too large for floats; check the file's units");
}

typedef struct departure {
    pl_builder *builder;
    pl_space_change by;
} departure;

static bool change_source(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const departure *work = context;
    pl_source *source = work->builder->sources.items[task];
    const pl_channel *channels = source->channels;
    const pl_space_change by = work->by;
    bool turns = by.from[0] != 0 || by.from[1] != 1 || by.sign[0] + by.sign[1] + by.sign[2] != 3;
    bool fits = true;
    for (size_t i = 0; i < channels[PL_POSITIONS].count; i++) {
        fits &= change_point(&by, channels[PL_POSITIONS].values + 3 * i);
    }
    for (size_t i = 0; turns && i < channels[PL_NORMALS].count; i++) {
        change_direction(&by, channels[PL_NORMALS].values + 3 * i);
    }
    for (size_t i = 0; turns && i < channels[PL_TANGENTS].count; i++) {
        change_direction(&by, channels[PL_TANGENTS].values + 4 * i);
        channels[PL_TANGENTS].values[4 * i + 3] *= handedness_of(&by);
    }
    if (handedness_of(&by) < 0) {
        pl_reverse_faces(source);
    }
    return fits || fail_in_metres(work->builder->load);
}

bool pl_leave_file_space(pl_builder *builder, pl_space_change by) {
    pl_load *load = builder->load;
    uint64_t corners = 0;
    for (size_t i = 0; i < builder->sources.count; i++) {
        corners += builder->sources.items[i]->corner_count;
    }
    change_origin(&by, builder->origin);
    return (change_records(builder, &(changes){by, by, false}) || fail_in_metres(load)) &&
           pl_change_position_lists(builder, &by) &&
           pl_run_tasks(load, pl_worker_count(load, corners, CORNERS_PER_WORKER),
                        builder->sources.count, change_source, &(departure){builder, by});
}
