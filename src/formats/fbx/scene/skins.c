/* Turns a skin's clusters into joints, bind matrices and each control point's influences. */
#include "formats/fbx/scene/skins.h"

#include "base/limits.h"
#include "base/math/matrix.h"
#include "mesh/influences.h"
#include "scene/rigs.h"

/* One with no bone stands for the mesh's own node. */
typedef struct joint {
    const plinth_node *bone;
    bool is_bound;
    /* Into the bone's space when it was bound: from that of the mesh's node if `is_bound`, and
     * otherwise from the world's. */
    float to_bone[16];
} joint;

typedef struct skinning {
    pl_fbx *fbx;
    pl_span name;
    PL_ARRAY(joint) joints;
    uint32_t point_count;
    pl_influences influences; /* of the control points */
} skinning;

static pl_place place_of(const pl_fbx *fbx, const pl_fbx_object *object) {
    return pl_fbx_place(fbx->document, object->record);
}

/* False if there is no such matrix that can be used, or if the load failed. */
static bool read_matrix(const pl_fbx *fbx, const pl_fbx_object *cluster, const char *name,
                        float matrix[16]) {
    const pl_fbx_record *record = pl_fbx_child(cluster->record, name);
    float *values =
        pl_fbx_count(record) == 16 ? pl_fbx_read_array(fbx->document, record, PL_FBX_FLOATS) : NULL;
    bool is_usable = values && pl_are_finite(values, 16) && values[15] != 0;
    if (is_usable) {
        memcpy(matrix, values, 16 * sizeof(float));
        matrix[3] = matrix[7] = matrix[11] = 0;
        matrix[15] = 1;
    }
    pl_release(fbx->load, values);
    return is_usable;
}

/* Unlike the matrix of that name in Autodesk's SDK, a file's "Transform" is relative to the bone.
 * So it is right wherever the mesh or the bone has been moved since. */
static bool read_binding(const pl_fbx *fbx, const pl_fbx_object *cluster, joint *bound) {
    bound->is_bound = read_matrix(fbx, cluster, "Transform", bound->to_bone);
    if (bound->is_bound) {
        return true;
    }
    float bone_to_world[16];
    bool is_stated = read_matrix(fbx, cluster, "TransformLink", bone_to_world);
    for (size_t axis = 0; is_stated && axis < 3; axis++) {
        bone_to_world[12 + axis] -= (float)fbx->builder->origin[axis];
    }
    pl_invert_matrix(is_stated ? bone_to_world : bound->bone->node_to_world, bound->to_bone);
    return !pl_failed(fbx->load) &&
           pl_warn(fbx->load, "bad-bind-matrix", place_of(fbx, cluster),
                   "a cluster has no usable Transform, so its mesh is bound where it stands");
}

static bool add_joint(skinning *skin, const joint *added) {
    pl_load *load = skin->fbx->load;
    if (skin->joints.count == PL_MOST_JOINTS) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                       "a skin has more than %d joints", PL_MOST_JOINTS);
    }
    return PL_APPEND(load, &skin->joints, *added);
}

/* For the newest joint. */
static bool read_weights(skinning *skin, const pl_fbx_object *cluster) {
    const pl_fbx *fbx = skin->fbx;
    const pl_fbx_record *stated_points = pl_fbx_child(cluster->record, "Indexes");
    const pl_fbx_record *stated_weights = pl_fbx_child(cluster->record, "Weights");
    size_t count = PL_MIN(pl_fbx_count(stated_points), pl_fbx_count(stated_weights));
    uint64_t bad = PL_MAX(pl_fbx_count(stated_points), pl_fbx_count(stated_weights)) - count;
    uint64_t dropped = 0;
    int32_t *points = count ? pl_fbx_read_array(fbx->document, stated_points, PL_FBX_INT32S) : NULL;
    float *weights =
        points ? pl_fbx_read_array(fbx->document, stated_weights, PL_FBX_FLOATS) : NULL;
    for (size_t i = 0; weights && i < count; i++) {
        size_t point = (uint32_t)points[i];
        if (point >= skin->point_count || !pl_are_finite(&weights[i], 1)) {
            bad++;
        } else {
            dropped += pl_add_influence(&skin->influences, point, (uint32_t)skin->joints.count - 1,
                                        weights[i]);
        }
    }
    pl_release(fbx->load, points);
    pl_release(fbx->load, weights);
    pl_place place = place_of(fbx, cluster);
    return !pl_failed(fbx->load) && pl_warn_of_dropped_influences(fbx->load, place, dropped) &&
           (bad == 0 || pl_warn_times(fbx->load, "bad-weight", place, bad,
                                      "a weight is not a number or has no vertex, and is skipped"));
}

static bool read_cluster(skinning *skin, const pl_fbx_object *cluster) {
    const pl_fbx *fbx = skin->fbx;
    const pl_fbx_object *model = pl_fbx_source(cluster, "Model", NULL);
    joint added = {.bone = model ? fbx->made[model->index].node : NULL};
    if (!added.bone) {
        return pl_warn(fbx->load, "missing-node", place_of(fbx, cluster),
                       "a cluster has no bone, so it moves nothing");
    }
    return read_binding(fbx, cluster, &added) && add_joint(skin, &added) &&
           read_weights(skin, cluster);
}

#define EFFORT_PER_CLUSTER 64

static bool read_deformer(skinning *skin, const pl_fbx_object *deformer) {
    if (!pl_count_effort(skin->fbx->load, EFFORT_PER_CLUSTER * (uint64_t)deformer->source_count)) {
        return false;
    }
    for (size_t i = 0; i < deformer->source_count; i++) {
        const pl_fbx_object *cluster = deformer->sources[i].object;
        if (pl_fbx_is(cluster, "Deformer", "Cluster") && !read_cluster(skin, cluster)) {
            return false;
        }
    }
    pl_span method = pl_fbx_text(pl_fbx_child(deformer->record, "SkinningType"), 0);
    return !(pl_span_is(method, "DualQuaternion") || pl_span_is(method, "Blend")) ||
           pl_warn(skin->fbx->load, "dual-quaternion-skin", place_of(skin->fbx, deformer),
                   "a skin uses dual quaternions, and is blended linearly instead");
}

/* A point that no bone moves stays with the mesh's node. */
static bool finish_weights(skinning *skin) {
    bool are_all_moved = skin->joints.count > 0;
    for (size_t i = 0; i < skin->point_count; i++) {
        are_all_moved &= pl_finish_influences(&skin->influences, i, (uint32_t)skin->joints.count);
    }
    joint own = {.is_bound = true};
    pl_set_identity(own.to_bone);
    return are_all_moved || add_joint(skin, &own);
}

static void bind(const joint *bound, const plinth_node *node, float mesh_to_joint[16]) {
    float node_to_bone[16];
    pl_multiply_matrices(bound->to_bone, bound->is_bound ? pl_identity : node->node_to_world,
                         node_to_bone);
    pl_multiply_matrices(node_to_bone, node->mesh_to_node ? node->mesh_to_node : pl_identity,
                         mesh_to_joint);
    if (!pl_are_finite(mesh_to_joint, 16)) {
        pl_set_identity(mesh_to_joint);
    }
}

/* Instances differ if they have other geometric transforms, or points that follow their nodes. */
static bool suits(const skinning *skin, const plinth_skin *made, const plinth_node *node) {
    for (size_t i = 0; made && i < made->joint_count; i++) {
        const joint *bound = &skin->joints.items[i];
        float matrix[16];
        bind(bound, node, matrix);
        pl_span wanted = {(const char *)matrix, sizeof matrix};
        pl_span given = {(const char *)(made->mesh_to_joint + 16 * i), sizeof matrix};
        if (!bound->bone || !pl_span_equals(wanted, given)) {
            return false;
        }
    }
    return made != NULL;
}

static bool give_skin(const skinning *skin, const plinth_skin **latest, plinth_node *node) {
    if (!suits(skin, *latest, node)) {
        pl_new_skin added;
        if (!pl_add_skin(skin->fbx->builder, skin->name, skin->joints.count, &added)) {
            return false;
        }
        for (size_t i = 0; i < skin->joints.count; i++) {
            const joint *bound = &skin->joints.items[i];
            added.joints[i] = bound->bone ? bound->bone : node;
            bind(bound, node, added.mesh_to_joint + 16 * i);
        }
        *latest = added.skin;
    }
    node->skin = *latest;
    return true;
}

bool pl_fbx_add_skin(pl_fbx *fbx, const pl_fbx_object *geometry, pl_source *source,
                     const pl_fbx_object *const *models, size_t model_count) {
    const pl_fbx_object *first = pl_fbx_source(geometry, "Deformer", "Skin");
    if (!first) {
        return true;
    }
    uint32_t count = source->channels[PL_POSITIONS].count;
    skinning skin = {.fbx = fbx, .name = first->name, .point_count = count};
    bool ok = pl_begin_influences(fbx->load, source->channels, count, &skin.influences);
    /* A node has one skin, so the clusters of several deformers are pooled. */
    for (size_t i = 0; ok && i < geometry->source_count; i++) {
        const pl_fbx_object *deformer = geometry->sources[i].object;
        ok = !pl_fbx_is(deformer, "Deformer", "Skin") || read_deformer(&skin, deformer);
    }
    ok = ok && finish_weights(&skin);
    for (size_t i = 0; ok && i < model_count; i++) {
        ok = give_skin(&skin, &fbx->made[geometry->index].skin, fbx->made[models[i]->index].node);
    }
    pl_release(fbx->load, skin.joints.items);
    return ok;
}
