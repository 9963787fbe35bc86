/* Writes a rig's joints as arrays. A joint's name is a path, such as "hip/knee", which also gives
 * its parent. The animation lists only the joints that move: the rest keep their rest transforms,
 * which may be sheared, and are more precise. */
#include "write/usd/schemas/skeletons.h"

#include "base/math/transform.h"
#include "write/usd/schemas/timeline.h"

#include <stdio.h>

enum {
    PATH_BYTES_FOR_ANY_SCENE = 16 << 20,
    PATH_BYTES_PER_NODE = 1024
};

void pl_usdz_store_affine(const pl_affine *matrix, double out[16]) {
    const pl_vector columns[4] = {matrix->x, matrix->y, matrix->z, matrix->translation};
    for (size_t i = 0; i < 4; i++) {
        memcpy(out + 4 * i, &columns[i], sizeof columns[i]);
        out[4 * i + 3] = i == 3;
    }
}

/* The joint's share of its node's transform, and the tracks of that. */
typedef struct joint_motion {
    plinth_transform rest;
    const plinth_track *translation, *rotation, *scale;
} joint_motion;

static joint_motion motion_of(const pl_usdz_stage *stage, const pl_usdz_joint *joint) {
    const plinth_transform *whole = &joint->node->transform;
    const plinth_track *const *tracks = stage->nodes[joint->node->index].tracks;
    joint_motion own = {.rest = pl_identity_transform()};
    if (joint->role == PL_WHOLE_JOINT || joint->role == PL_OUTER_JOINT) {
        memcpy(own.rest.translation, whole->translation, sizeof whole->translation);
        memcpy(own.rest.scale, whole->outer_scale, sizeof whole->outer_scale);
        own.translation = tracks[PLINTH_PROPERTY_TRANSLATION];
        own.scale = tracks[PLINTH_PROPERTY_OUTER_SCALE];
    }
    if (joint->role == PL_WHOLE_JOINT || joint->role == PL_INNER_JOINT) {
        memcpy(own.rest.rotation, whole->rotation, sizeof whole->rotation);
        memcpy(own.rest.scale, whole->scale, sizeof whole->scale);
        own.rotation = tracks[PLINTH_PROPERTY_ROTATION];
        own.scale = tracks[PLINTH_PROPERTY_SCALE];
    }
    return own;
}

/* ---- The skeleton -------------------------------------------------------------------------- */

/* A chain's paths grow with the square of its length, so a small file could ask for gigabytes. */
static const char *path_below(pl_usdz_stage *stage, const char *parent, const char *name) {
    pl_load *load = stage->load;
    size_t size = strlen(parent) + 1 + strlen(name) + 1;
    stage->joint_path_bytes += size;
    if (stage->joint_path_bytes >
        PATH_BYTES_FOR_ANY_SCENE + PATH_BYTES_PER_NODE * (uint64_t)stage->scene->node_count) {
        pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                "its joints nest too deeply for USD, which names each by all its ancestors; write "
                "glTF");
    }
    char *path = pl_scratch_record(load, size, 1);
    if (path) {
        snprintf(path, size, "%s%s%s", parent, *parent ? "/" : "", name);
    }
    return path ? path : "";
}

/* Fills `tokens` with the joints' paths. Their true names go in jointNames, if any path can't end
 * in its own. Those must be unique too. */
static void write_names(pl_usdz_stage *stage, uint32_t skeleton, const pl_usdz_rig *rig,
                        uint32_t *tokens) {
    pl_load *load = stage->load;
    size_t count = rig->joints.count;
    const char **paths = pl_scratch_record(load, count, sizeof *paths);
    uint32_t *names = pl_scratch_record(load, count, sizeof *names);
    pl_table taken = {0};
    bool needs_names = false;
    for (size_t i = 0; i < count && !pl_failed(load) && pl_may_go_on(load, i); i++) {
        const pl_usdz_joint *joint = &rig->joints.items[i];
        const char *wanted = joint->role == PL_OUTER_JOINT  ? "outer_scale"
                             : joint->role == PL_TWIN_JOINT ? "joint"
                                                            : joint->node->name;
        pl_usdz_name own = pl_usdz_make_name(load, &taken, 0, wanted, "joint");
        const char *label = pl_usdz_make_label(load, &taken, wanted, &own);
        needs_names |= label == wanted;
        names[i] = pl_usdc_token_index(stage->file, label);
        paths[i] =
            path_below(stage, joint->parent == PL_NONE ? "" : paths[joint->parent], own.text);
        tokens[i] = pl_usdc_token_index(stage->file, paths[i]);
    }
    pl_usdz_set_uniform(stage, skeleton, "token[]", "joints",
                        pl_usdc_array(stage->file, PL_CRATE_TOKEN, tokens, count));
    if (needs_names) {
        pl_usdz_set_uniform(stage, skeleton, "token[]", "jointNames",
                            pl_usdc_array(stage->file, PL_CRATE_TOKEN, names, count));
    }
}

static pl_affine rest_of(const pl_usdz_stage *stage, const pl_usdz_joint *joint) {
    const joint_motion own = motion_of(stage, joint);
    float matrix[16];
    pl_compose(&own.rest, matrix);
    return pl_affine_from_floats(joint->role == PL_WHOLE_JOINT ? joint->node->node_to_parent
                                                               : matrix);
}

/* A joint that no skin uses still needs a bind pose, so it gets one that follows its parent's. */
static void write_poses(pl_usdz_stage *stage, uint32_t skeleton, pl_usdz_rig *rig) {
    size_t count = rig->joints.count;
    double *rests = pl_allocate(stage->load, count, 2 * sizeof(double[16]));
    if (!rests) {
        return;
    }
    double *binds = rests + 16 * count;
    for (size_t i = 0; i < count; i++) {
        pl_usdz_joint *joint = &rig->joints.items[i];
        pl_affine rest = rest_of(stage, joint), inverse;
        pl_affine following =
            joint->parent == PL_NONE
                ? rest
                : pl_affine_product(&rig->joints.items[joint->parent].bind, &rest);
        if (!joint->is_bound && pl_affine_invert(&following, &inverse)) {
            joint->bind = following;
        }
        pl_usdz_store_affine(&rest, rests + 16 * i);
        pl_usdz_store_affine(&joint->bind, binds + 16 * i);
    }
    pl_usdz_set_uniform(stage, skeleton, "matrix4d[]", "restTransforms",
                        pl_usdc_array(stage->file, PL_CRATE_MATRIX4D, rests, count));
    pl_usdz_set_uniform(stage, skeleton, "matrix4d[]", "bindTransforms",
                        pl_usdc_array(stage->file, PL_CRATE_MATRIX4D, binds, count));
    pl_release(stage->load, rests);
}

/* ---- Its animation ------------------------------------------------------------------------- */

typedef struct moving_joints {
    pl_usdc_indices paths;
    pl_usdz_motion translations, rotations, scales;
} moving_joints;

static moving_joints find_moving_joints(const pl_usdz_stage *stage, const pl_usdz_rig *rig,
                                        const uint32_t *paths) {
    pl_load *load = stage->load;
    moving_joints all = {0};
    for (size_t i = 0; i < rig->joints.count; i++) {
        const joint_motion own = motion_of(stage, &rig->joints.items[i]);
        if ((own.translation || own.rotation || own.scale) &&
            PL_APPEND(load, &all.paths, paths[i])) {
            pl_usdz_add_floats(load, &all.translations, own.rest.translation, 3, own.translation);
            pl_usdz_add_floats(load, &all.rotations, own.rest.rotation, 4, own.rotation);
            pl_usdz_add_floats(load, &all.scales, own.rest.scale, 3, own.scale);
        }
    }
    return all;
}

static void write_joint_motion(pl_usdz_stage *stage, uint32_t animation, moving_joints *all) {
    pl_usdz_set_uniform(
        stage, animation, "token[]", "joints",
        pl_usdc_array(stage->file, PL_CRATE_TOKEN, all->paths.items, all->paths.count));
    pl_usdz_animate(stage, animation, "float3[]", "translations", PL_CRATE_VEC3F,
                    &all->translations);
    pl_usdz_animate(stage, animation, "quatf[]", "rotations", PL_CRATE_QUATF, &all->rotations);
    pl_usdz_animate(stage, animation, "half3[]", "scales", PL_CRATE_VEC3H, &all->scales);
}

static void write_shape_weights(pl_usdz_stage *stage, uint32_t animation, const pl_usdz_rig *rig) {
    pl_usdz_motion weights = {0};
    for (size_t i = 0; i < rig->morphing_nodes.count; i++) {
        const plinth_node *node = rig->morphing_nodes.items[i];
        const pl_usdz_node *own = &stage->nodes[node->index];
        size_t first = weights.floats.count;
        pl_usdz_add_floats(stage->load, &weights, node->morph_weights, node->mesh->morph_count,
                           own->tracks[PLINTH_PROPERTY_MORPH_WEIGHTS]);
        for (size_t k = 0; own->weight_tracks && k < node->mesh->morph_count; k++) {
            if (own->weight_tracks[k]) {
                (void)PL_APPEND(stage->load, &weights.channels,
                                (pl_usdz_channel){own->weight_tracks[k], first + k});
            }
        }
    }
    pl_usdz_set_uniform(
        stage, animation, "token[]", "blendShapes",
        pl_usdc_array(stage->file, PL_CRATE_TOKEN, rig->shape_names.items, rig->shape_names.count));
    pl_usdz_animate(stage, animation, "float[]", "blendShapeWeights", PL_CRATE_FLOAT, &weights);
}

static void write_animation(pl_usdz_stage *stage, uint32_t skeleton, const pl_usdz_rig *rig,
                            const uint32_t *paths) {
    moving_joints moving = find_moving_joints(stage, rig, paths);
    if (moving.paths.count == 0 && rig->morphing_nodes.count == 0) {
        return;
    }
    uint32_t animation =
        pl_usdz_add_prim(stage, skeleton, "SkelAnimation", stage->clip ? stage->clip->name : "");
    pl_usdz_apply(stage, skeleton, (const char *[]){"SkelBindingAPI"}, 1);
    pl_usdz_relate(stage, skeleton, "skel:animationSource", &animation, 1);
    if (moving.paths.count > 0) {
        write_joint_motion(stage, animation, &moving);
    }
    if (rig->morphing_nodes.count > 0) {
        write_shape_weights(stage, animation, rig);
    }
}

static void write_rig(pl_usdz_stage *stage, pl_usdz_rig *rig) {
    uint32_t *paths = pl_scratch_record(stage->load, rig->joints.count, sizeof *paths);
    if (!paths || rig->joints.count + rig->bound_prims.count == 0) {
        return;
    }
    uint32_t parent = rig->anchor ? stage->nodes[rig->anchor->index].prim : stage->model;
    uint32_t skeleton = pl_usdz_add_prim(stage, parent, "Skeleton", "");
    write_names(stage, skeleton, rig, paths);
    write_poses(stage, skeleton, rig);
    write_animation(stage, skeleton, rig, paths);
    for (size_t i = 0; i < rig->bound_prims.count; i++) {
        pl_usdz_relate(stage, rig->bound_prims.items[i], "skel:skeleton", &skeleton, 1);
    }
}

bool pl_usdz_write_skeletons(pl_usdz_stage *stage) {
    for (size_t i = 0; i < stage->rigs.count && pl_progress(stage->load, 0, 1); i++) {
        write_rig(stage, stage->rigs.items[i]);
    }
    return !pl_failed(stage->load);
}
