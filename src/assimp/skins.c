/* Each of Assimp's meshes has bones of its own. Those of one shape become one skin. */
#include "assimp/import.h"

#include "base/math/matrix.h"
#include "mesh/influences.h"
#include "scene/rigs.h"

/* PL_NONE if the load failed. */
static uint32_t number_joint(pl_assimp_import *import, pl_assimp_shape *shape,
                             const pl_assimp_joint *joint) {
    pl_load *load = import->load;
    uint64_t scope =
        (uint64_t)shape->mesh->index << 32 | (joint->node ? joint->node->index + 1 : 0);
    pl_span matrix = {(const char *)joint->mesh_to_joint, sizeof joint->mesh_to_joint};
    uint32_t *number = pl_table_place(load, &import->joints, scope, matrix);
    if (!number || *number != PL_NONE) {
        return number ? *number : PL_NONE;
    }
    if (shape->joints.count == PL_MOST_JOINTS) {
        pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load), "a skin has more than %d joints",
                PL_MOST_JOINTS);
        return PL_NONE;
    }
    *number = (uint32_t)shape->joints.count;
    return PL_APPEND(load, &shape->joints, *joint) ? *number : PL_NONE;
}

static bool add_bone(pl_assimp_import *import, pl_assimp_shape *shape, const struct aiBone *bone,
                     unsigned vertex_count, const pl_influences *influences) {
    pl_load *load = import->load;
    pl_assimp_joint joint = {.node = pl_assimp_find_node(import, &bone->mName)};
    if (!joint.node) {
        return pl_warn(load, "missing-node", pl_whole_model(load),
                       "the bone '%.*s' has no node, so it moves nothing",
                       PL_SPAN_ARGS(pl_assimp_span(&bone->mName)));
    }
    if (!pl_assimp_read_matrix(load, &bone->mOffsetMatrix, joint.mesh_to_joint)) {
        return false;
    }
    uint32_t number = number_joint(import, shape, &joint);
    uint64_t dropped = 0;
    for (unsigned i = 0; number != PL_NONE && i < bone->mNumWeights; i++) {
        size_t vertex = bone->mWeights[i].mVertexId;
        dropped += vertex < vertex_count &&
                   pl_add_influence(influences, vertex, number, bone->mWeights[i].mWeight);
    }
    return number != PL_NONE && pl_warn_of_dropped_influences(load, pl_whole_model(load), dropped);
}

bool pl_assimp_weigh(pl_assimp_import *import, pl_assimp_shape *shape, const struct aiMesh *mesh,
                     pl_channel *channels) {
    pl_influences influences;
    if (!pl_begin_influences(import->load, channels, mesh->mNumVertices, &influences)) {
        return false;
    }
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        if (!add_bone(import, shape, mesh->mBones[i], mesh->mNumVertices, &influences)) {
            return false;
        }
    }
    /* A vertex that no bone moves stays with the mesh's node. */
    pl_assimp_joint own_node = {0};
    pl_set_identity(own_node.mesh_to_joint);
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        bool is_moved = channels[PL_WEIGHTS].values[4 * i] > 0;
        uint32_t fallback = is_moved ? 0 : number_joint(import, shape, &own_node);
        if (fallback == PL_NONE) {
            return false;
        }
        pl_finish_influences(&influences, i, fallback);
    }
    return !pl_failed(import->load);
}

bool pl_assimp_give_skin(pl_assimp_import *import, pl_assimp_shape *shape, plinth_node *node) {
    if (shape->shared_skin) {
        node->skin = shape->shared_skin;
        return true;
    }
    pl_new_skin added;
    if (!pl_add_skin(import->builder, pl_span_of(shape->mesh->name), shape->joints.count, &added)) {
        return false;
    }
    node->skin = shape->shared_skin = added.skin;
    for (size_t i = 0; i < shape->joints.count; i++) {
        const pl_assimp_joint *joint = &shape->joints.items[i];
        added.joints[i] = joint->node ? joint->node : node;
        memcpy(added.mesh_to_joint + 16 * i, joint->mesh_to_joint, sizeof joint->mesh_to_joint);
        shape->shared_skin = joint->node ? shape->shared_skin : NULL;
    }
    return true;
}
