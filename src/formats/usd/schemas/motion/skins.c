/* UsdSkel takes a point by the prim's bind transform, then out of each joint's, and then by that
 * joint into the world. The prim's own transform plays no part, just as in plinth. */
#include "formats/usd/schemas/motion/skins.h"

#include "base/limits.h"
#include "formats/usd/composition/paths.h"
#include "mesh/influences.h"
#include "scene/rigs.h"

static pl_usd_attribute inherited_attribute(pl_usd *usd, const pl_usd_prim *prim,
                                            const char *name) {
    pl_usd_attribute found = {0};
    for (; prim && !found.spec; prim = prim->parent) {
        found = pl_usd_get_still(usd, prim, name);
    }
    return found;
}

pl_usd_skinning pl_usd_find_skinning(pl_usd *usd, pl_usd_prim *prim) {
    pl_usd_skinning skinning = {.skeleton = pl_usd_bound_skeleton(usd, prim)};
    if (!skinning.skeleton) {
        return skinning;
    }
    skinning.indices = pl_usd_find_primvar(usd, prim, "skel:jointIndices");
    skinning.weights = pl_usd_find_primvar(usd, prim, "skel:jointWeights");
    if (!skinning.indices.values.spec || !skinning.weights.values.spec) {
        return skinning;
    }
    skinning.order = inherited_attribute(usd, prim, "skel:joints");
    skinning.bind = inherited_attribute(usd, prim, "primvars:skel:geomBindTransform");
    pl_usd_items joints = skinning.order.spec
                              ? pl_usd_read_items(pl_usd_at_rest(usd, &skinning.order))
                              : skinning.skeleton->joints.names;
    skinning.joint_count = (uint32_t)PL_MIN(joints.count, PL_MOST_JOINTS);
    if (pl_usd_is(pl_usd_word(usd, prim, "primvars:skel:skinningMethod"), "dualQuaternion")) {
        PL_USD_WARN(usd, "unsupported-content", prim,
                    "dual quaternion skinning is done as linear skinning");
    }
    return skinning;
}

/* ---- Influences ---------------------------------------------------------------------------- */

/* Either primvar may be indexed, a point's whole set at a time. */
typedef struct influence_list {
    pl_usd_array values, indices;
    uint32_t size; /* of one set */
    bool is_constant;
} influence_list;

static influence_list read_list(pl_usd *usd, const pl_usd_primvar *primvar,
                                pl_usd_element element) {
    pl_usd_warn_if_varies(usd, &primvar->values);
    return (influence_list){pl_usd_array_of(usd, &primvar->values, element, 1),
                            pl_usd_array_of(usd, &primvar->indices, PL_USD_INT32S, 1),
                            primvar->element_size, primvar->interpolation == PL_USD_CONSTANT};
}

/* Where a point's set starts. SIZE_MAX if it has none. */
static size_t set_of(const influence_list *list, uint32_t point) {
    uint32_t set = list->is_constant ? 0 : point;
    if (list->indices.count > 0) {
        set = set < list->indices.count ? (uint32_t)list->indices.int32s[set] : PL_NONE;
    }
    return set < list->values.count / list->size ? (size_t)set * list->size : SIZE_MAX;
}

bool pl_usd_read_influences(pl_usd *usd, const pl_usd_prim *prim, const pl_usd_skinning *skinning,
                            pl_source *source) {
    pl_load *load = usd->load;
    uint32_t count = source->channels[PL_POSITIONS].count;
    influence_list joints = read_list(usd, &skinning->indices, PL_USD_INT32S);
    influence_list weights = read_list(usd, &skinning->weights, PL_USD_FLOATS);
    uint32_t size = PL_MIN(PL_MIN(joints.size, weights.size), joints.values.count);
    pl_influences influences;
    if (!pl_count_effort(load, (uint64_t)count * size) ||
        !pl_begin_influences(load, source->channels, count, &influences)) {
        return false;
    }
    uint64_t dropped = 0;
    uint64_t unmoved = 0;
    for (uint32_t point = 0; point < count; point++) {
        size_t first_joint = set_of(&joints, point);
        size_t first_weight = set_of(&weights, point);
        bool drops = false;
        for (size_t i = 0; first_joint != SIZE_MAX && first_weight != SIZE_MAX && i < size; i++) {
            uint32_t joint = (uint32_t)joints.values.int32s[first_joint + i];
            drops |= joint < skinning->joint_count &&
                     pl_add_influence(&influences, point, joint,
                                      weights.values.floats[first_weight + i]);
        }
        dropped += drops;
        unmoved += !pl_finish_influences(&influences, point, 0);
    }
    void *const blocks[] = {joints.values.block, joints.indices.block, weights.values.block,
                            weights.indices.block};
    for (size_t i = 0; i < PL_COUNT_OF(blocks); i++) {
        pl_release(load, blocks[i]);
    }
    if (unmoved > 0) {
        pl_warn_times(load, "bad-weight", pl_usd_prim_place(prim), unmoved,
                      "a point has no usable joint and weight, so it follows the first joint");
    }
    return pl_warn_of_dropped_influences(load, pl_usd_prim_place(prim), dropped) &&
           !pl_failed(load);
}

/* ---- Skins --------------------------------------------------------------------------------- */

bool pl_usd_await_skin(pl_usd *usd, const pl_usd_skinning *skinning, plinth_node *node) {
    usd->rigged_count++;
    return PL_APPEND(usd->load, &usd->unbound,
                     (pl_usd_skinned){node, skinning->skeleton, skinning->order, skinning->bind});
}

/* A joint that the skeleton lacks doesn't move. */
static plinth_skin *make_skin(pl_usd *usd, const pl_usd_skinned *skinned, const pl_affine *bind) {
    const pl_usd_skeleton *skeleton = skinned->skeleton;
    pl_usd_items order = skinned->order.spec
                             ? pl_usd_read_items(pl_usd_at_rest(usd, &skinned->order))
                             : skeleton->joints.names;
    size_t count = PL_MIN(order.count, PL_MOST_JOINTS);
    pl_new_skin added;
    if (pl_failed(usd->load) ||
        !pl_add_skin(usd->builder, pl_usd_name_of(usd, skeleton->prim), count, &added)) {
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t joint =
            skinned->order.spec ? pl_usd_place_in(&skeleton->joints, order.items[i].word) : i;
        pl_affine to_joint = pl_affine_identity();
        if (joint < skeleton->binds.count) {
            pl_affine joint_bind = pl_usd_affine_of(skeleton->binds.doubles + 16 * (size_t)joint);
            pl_affine_invert(&joint_bind, &to_joint);
        }
        to_joint = pl_affine_product(&to_joint, bind);
        pl_affine_store(&to_joint, added.mesh_to_joint + 16 * (size_t)i);
        added.joints[i] = joint == PL_NONE ? skeleton->node : skeleton->joint_nodes[joint];
    }
    return added.skin;
}

static bool bind_skin(pl_usd *usd, const pl_usd_skinned *skinned) {
    double matrix[16];
    pl_affine bind = pl_usd_numbers_at(&skinned->bind, usd->rest, matrix) == 16
                         ? pl_usd_affine_of(matrix)
                         : pl_affine_identity();
    pl_usd_begin_key(usd, PL_USD_SKIN_RESULT);
    pl_usd_key_address(usd, skinned->skeleton->node);
    pl_usd_key_attribute(usd, &skinned->order);
    pl_usd_key_bytes(usd, &bind, sizeof bind);
    uint32_t result = pl_usd_find_result(usd);
    if (result != PL_NONE && !usd->results.items[result]) {
        usd->results.items[result] = make_skin(usd, skinned, &bind);
    }
    skinned->node->skin = result == PL_NONE ? NULL : usd->results.items[result];
    return skinned->node->skin != NULL;
}

bool pl_usd_bind_skins(pl_usd *usd, const pl_usd_prim *root, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < usd->unbound.count; i++) {
        const pl_usd_skinned *skinned = &usd->unbound.items[i];
        const pl_usd_skeleton *skeleton = skinned->skeleton;
        if (skeleton->node && pl_usd_is_within(skeleton->prim->path, root->path)) {
            bind_skin(usd, skinned);
        } else if (root->parent) {
            usd->unbound.items[kept++] = *skinned;
        } else {
            PL_USD_WARN(usd, "unusable-skin", skeleton->prim,
                        "'%.200s' is left unskinned: its skeleton is not in the scene",
                        skinned->node->name);
        }
    }
    usd->unbound.count = kept;
    return !pl_failed(usd->load);
}
