/* A joint rests as the animation has it at the start, or else by the skeleton's restTransforms. */
#include "formats/usd/schemas/motion/skeletons.h"

#include "base/limits.h"
#include "formats/usd/schemas/motion/motions.h"
#include "mesh/influences.h"

#define EFFORT_PER_JOINT 64

static bool read_order(pl_usd *usd, const pl_usd_prim *prim, const char *name,
                       pl_usd_order *order) {
    order->names = pl_usd_words(usd, prim, name);
    for (size_t i = 0; i < order->names.count; i++) {
        uint32_t *place = pl_table_place(usd->load, &order->places,
                                         order->names.items[i].word->index, pl_span_of(""));
        if (!place) {
            return false;
        }
        *place = PL_MIN(*place, (uint32_t)i);
    }
    return !pl_failed(usd->load);
}

uint32_t pl_usd_place_in(const pl_usd_order *order, const pl_usd_token *name) {
    return name ? pl_table_find(&order->places, name->index, pl_span_of("")) : PL_NONE;
}

/* A binding holds for all that lies below the prim that states it. */
static pl_usd_prim *inherited_target(pl_usd *usd, const pl_usd_prim *prim, const char *name,
                                     const char *type) {
    const pl_usd_token *token = pl_usd_name(&usd->stage, name, "");
    while (token && prim && !pl_usd_property_field(&usd->stage, prim, token, "targetPaths").layer) {
        prim = prim->parent;
    }
    pl_usd_prim *target = token && prim ? pl_usd_target(usd, prim, name) : NULL;
    return target && pl_usd_is(target->type, type) ? target : NULL;
}

/* UsdSkel takes a joint's pose from all three arrays, or from none. */
static bool drop_joints_if_incomplete(pl_usd *usd, const pl_usd_prim *prim, pl_usd_clip *clip) {
    const pl_usd_attribute *stated = clip->poses.attributes;
    int count = (stated[0].spec != NULL) + (stated[1].spec != NULL) + (stated[2].spec != NULL);
    if (count == 0 || count == 3) {
        return true;
    }
    clip->joints = (pl_usd_order){0};
    return PL_USD_WARN(usd, "unsupported-animation", prim,
                       "'%.*s' moves no joint, since it lacks translations, rotations or scales",
                       PL_USD_TOKEN_ARGS(prim->path->name));
}

static const pl_usd_clip *clip_of(pl_usd *usd, pl_usd_prim *prim) {
    pl_usd_notes *notes = prim ? pl_usd_notes_of(usd->load, prim->original) : NULL;
    if (!notes || notes->clip) {
        return notes ? notes->clip : NULL;
    }
    usd->clip_name = usd->clip_name.size > 0 ? usd->clip_name : pl_usd_name_of(usd, prim);
    pl_usd_clip *clip = pl_scratch_record(usd->load, 1, sizeof *clip);
    pl_usd_attribute weights = pl_usd_get(&usd->stage, prim, "blendShapeWeights");
    bool ok =
        clip && read_order(usd, prim, "joints", &clip->joints) &&
        read_order(usd, prim, "blendShapes", &clip->blend_shapes) &&
        pl_usd_read_poses(usd, prim, (const char *const[]){"translations", "rotations", "scales"},
                          &clip->poses) &&
        pl_usd_read_series(usd, &weights, PL_USD_FLOATS, 1, &clip->weights) &&
        drop_joints_if_incomplete(usd, prim, clip);
    return notes->clip = ok ? clip : NULL;
}

static pl_usd_skeleton *skeleton_of(pl_usd *usd, pl_usd_prim *prim) {
    pl_usd_notes *notes = prim ? pl_usd_notes_of(usd->load, prim) : NULL;
    if (!notes || notes->skeleton) {
        return notes ? notes->skeleton : NULL;
    }
    pl_usd_skeleton *skeleton = pl_scratch_record(usd->load, 1, sizeof *skeleton);
    if (!skeleton || !read_order(usd, prim, "joints", &skeleton->joints)) {
        return NULL;
    }
    if (skeleton->joints.names.count > PL_MOST_JOINTS) {
        pl_fail(usd->load, PLINTH_ERROR_LIMIT, pl_usd_prim_place(prim),
                "a skeleton has more than %d joints", PL_MOST_JOINTS);
        return NULL;
    }
    pl_usd_attribute binds = pl_usd_get_still(usd, prim, "bindTransforms");
    skeleton->prim = prim;
    skeleton->binds = pl_usd_array_of(usd, &binds, PL_USD_DOUBLES, 16);
    skeleton->clip =
        clip_of(usd, inherited_target(usd, prim, "skel:animationSource", "SkelAnimation"));
    return notes->skeleton = pl_failed(usd->load) ? NULL : skeleton;
}

pl_usd_skeleton *pl_usd_bound_skeleton(pl_usd *usd, pl_usd_prim *prim) {
    pl_usd_prim *skeleton = inherited_target(usd, prim, "skel:skeleton", "Skeleton");
    if (!skeleton) {
        return NULL;
    }
    const pl_usd_prim *root = prim;
    while (root->parent && !pl_usd_is(root->type, "SkelRoot")) {
        root = root->parent;
    }
    if (!root->parent) {
        PL_USD_WARN(usd, "unusable-skin", prim,
                    "'%.*s' is left unskinned: it is not within a SkelRoot",
                    PL_USD_TOKEN_ARGS(prim->path->name));
    }
    return root->parent ? skeleton_of(usd, skeleton) : NULL;
}

/* ---- Joints -------------------------------------------------------------------------------- */

/* The nearest joint above it by path, which must come earlier. PL_NONE for a root. */
static uint32_t parent_of(const pl_usd *usd, const pl_usd_skeleton *skeleton, uint32_t joint) {
    pl_span path = skeleton->joints.names.items[joint].word->text;
    uint32_t parent = PL_NONE;
    while (parent >= joint && (path = pl_path_folder(path)).size > 0 &&
           pl_count_effort(usd->load, path.size)) {
        path.size--;
        parent = pl_usd_place_in(&skeleton->joints, pl_usd_find_token(&usd->stage.names, path));
    }
    return parent < joint ? parent : PL_NONE;
}

/* A skeleton with no rest pose rests as it was bound. */
static pl_affine rest_of(const pl_usd_skeleton *skeleton, const pl_usd_array *rests, uint32_t joint,
                         uint32_t parent) {
    if (joint < rests->count) {
        return pl_usd_affine_of(rests->doubles + 16 * (size_t)joint);
    }
    pl_affine from_world = pl_affine_identity();
    if (joint >= skeleton->binds.count) {
        return from_world;
    }
    pl_affine bind = pl_usd_affine_of(skeleton->binds.doubles + 16 * (size_t)joint);
    if (parent != PL_NONE) {
        pl_affine of_parent = pl_usd_affine_of(skeleton->binds.doubles + 16 * (size_t)parent);
        pl_affine_invert(&of_parent, &from_world);
    }
    return pl_affine_product(&from_world, &bind);
}

static bool follow_clip(pl_usd *usd, plinth_node *joint, const pl_usd_clip *clip, uint32_t item) {
    bool is_held = clip->poses.attributes[0].spec && !pl_usd_any_varies(clip->poses.attributes, 3);
    return pl_usd_follow_poses(usd, joint, &clip->poses, item) &&
           (!is_held || PL_APPEND(usd->load, &usd->held_joints, joint));
}

bool pl_usd_add_joints(pl_usd *usd, pl_usd_prim *prim, plinth_node *node) {
    pl_usd_skeleton *skeleton = skeleton_of(usd, prim);
    pl_usd_items paths = skeleton ? skeleton->joints.names : (pl_usd_items){0};
    plinth_node **joints = pl_scratch_record(usd->load, paths.count, sizeof *joints);
    if (!skeleton || !joints || !pl_count_effort(usd->load, EFFORT_PER_JOINT * paths.count)) {
        return false;
    }
    skeleton->node = node;
    skeleton->joint_nodes = joints;
    usd->builder->has_skeleton = usd->nodes.items[node->index].is_pinned = true;
    usd->rigged_count++;
    pl_usd_items names = pl_usd_words(usd, prim, "jointNames");
    pl_usd_attribute stated = pl_usd_get_still(usd, prim, "restTransforms");
    pl_usd_array rests = pl_usd_array_of(usd, &stated, PL_USD_DOUBLES, 16);
    for (uint32_t i = 0; i < paths.count; i++) {
        uint32_t parent = parent_of(usd, skeleton, i);
        pl_span name = names.count == paths.count ? names.items[i].word->text
                                                  : pl_path_name(paths.items[i].word->text);
        joints[i] = pl_usd_add_node(usd, name, parent == PL_NONE ? node : joints[parent]);
        if (!joints[i]) {
            return false;
        }
        pl_affine rest = rest_of(skeleton, &rests, i, parent);
        pl_usd_place_node(usd, joints[i], &rest);
        uint32_t item = skeleton->clip
                            ? pl_usd_place_in(&skeleton->clip->joints, paths.items[i].word)
                            : PL_NONE;
        if (item != PL_NONE && !follow_clip(usd, joints[i], skeleton->clip, item)) {
            return false;
        }
    }
    pl_release(usd->load, rests.block);
    return true;
}
