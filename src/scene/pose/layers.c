/* Combines poses: fades, masked layers and additive layers. */
#include "base/math/quaternion.h"
#include "base/math/transform.h"
#include "scene/pose/keys.h"
#include "scene/pose/pose.h"
#include "scene/rigs.h"

/* Parents come before their children, but a branch's nodes need not be next to each other. So its
 * weights are first marked with one that no mask has. */
void plinth_mask_branch(const plinth_scene *scene, const plinth_node *node, float weight,
                        float *mask) {
    if (!node) {
        return;
    }
    mask[node->index] = -INFINITY;
    for (size_t i = node->index + 1; i < scene->node_count; i++) {
        const plinth_node *parent = scene->nodes[i]->parent;
        mask[i] = parent && mask[parent->index] == -INFINITY ? -INFINITY : mask[i];
    }
    for (size_t i = node->index; i < scene->node_count; i++) {
        mask[i] = mask[i] == -INFINITY ? weight : mask[i];
    }
}

/* ---- Blending ------------------------------------------------------------------------------ */

static void blend_node(const pl_posed_node *a, const pl_posed_node *b, float share,
                       size_t morph_count, pl_posed_node *out) {
    pl_mix(a->transform.translation, b->transform.translation, share, 3,
           out->transform.translation);
    pl_slerp(a->transform.rotation, b->transform.rotation, share, out->transform.rotation);
    pl_mix(a->transform.scale, b->transform.scale, share, 3, out->transform.scale);
    pl_mix(a->transform.outer_scale, b->transform.outer_scale, share, 3,
           out->transform.outer_scale);
    pl_mix(a->morph_weights, b->morph_weights, share, morph_count, out->morph_weights);
    out->has_moved = a->has_moved || b->has_moved;
    out->hidden = share < 0.5F ? a->hidden : b->hidden;
}

/* With a mask, `from` is the pose itself. */
static void blend_poses(plinth_pose *pose, const plinth_pose *from, const plinth_pose *to,
                        float share, const float *mask) {
    for (size_t i = 0; i < pose->scene->node_count; i++) {
        const plinth_node *node = pose->scene->nodes[i];
        float own_share = pl_masked(share, mask, node);
        if (!mask || own_share > 0) {
            blend_node(&from->nodes[i], &to->nodes[i], own_share, pl_morph_count_of(node),
                       &pose->nodes[i]);
        }
    }
    pl_blend_values(&pose->values, &from->values, &to->values, share, mask);
    plinth_pose_update(pose);
}

void plinth_pose_blend(plinth_pose *pose, const plinth_pose *from, const plinth_pose *to,
                       float share) {
    blend_poses(pose, from, to, pl_clamp_weight(share), NULL);
}

void plinth_pose_overlay(plinth_pose *pose, const plinth_pose *layer, float weight,
                         const float *mask) {
    blend_poses(pose, pose, layer, pl_clamp_weight(weight), mask);
}

/* ---- Adding -------------------------------------------------------------------------------- */

static void add_differences(const float *layer, const float *reference, float weight, size_t count,
                            float *values) {
    for (size_t i = 0; i < count; i++) {
        values[i] = pl_nearest_finite(values[i] + ((double)layer[i] - reference[i]) * weight);
    }
}

static void multiply_by_ratios(const float layer[3], const float reference[3], float weight,
                               float scale[3]) {
    for (size_t i = 0; i < 3; i++) {
        double ratio = reference[i] != 0 ? (double)layer[i] / reference[i] : 1;
        scale[i] = pl_nearest_finite(scale[i] * (1 + (ratio - 1) * weight));
    }
}

/* The turn is in the node's own space, so it follows whatever the pose has done to the node. */
static void add_turn(const float layer[4], const float reference[4], float weight,
                     float rotation[4]) {
    float turn[4];
    pl_store_quaternion(
        pl_quaternion_product(pl_conjugate(pl_quaternion_at(reference)), pl_quaternion_at(layer)),
        turn);
    pl_slerp(pl_identity_transform().rotation, turn, weight, turn);
    pl_store_quaternion(pl_quaternion_product(pl_quaternion_at(rotation), pl_quaternion_at(turn)),
                        rotation);
    pl_normalize_quaternion(rotation);
}

void plinth_pose_add(plinth_pose *pose, const plinth_pose *layer, const plinth_pose *reference,
                     float weight, const float *mask) {
    for (size_t i = 0; isfinite(weight) && i < pose->scene->node_count; i++) {
        const plinth_node *node = pose->scene->nodes[i];
        const pl_posed_node *added = &layer->nodes[i];
        const pl_posed_node *base = reference ? &reference->nodes[i] : NULL;
        pl_posed_node *out = &pose->nodes[i];
        float share = pl_masked(weight, mask, node);
        add_differences(added->morph_weights, base ? base->morph_weights : node->morph_weights,
                        share, pl_morph_count_of(node), out->morph_weights);
        if (share != 0 && (added->has_moved || (base && base->has_moved))) {
            const plinth_transform *to = &added->transform;
            const plinth_transform *from = base ? &base->transform : &node->transform;
            add_differences(to->translation, from->translation, share, 3,
                            out->transform.translation);
            add_turn(to->rotation, from->rotation, share, out->transform.rotation);
            multiply_by_ratios(to->scale, from->scale, share, out->transform.scale);
            multiply_by_ratios(to->outer_scale, from->outer_scale, share,
                               out->transform.outer_scale);
            out->has_moved = true;
        }
    }
    plinth_pose_update(pose);
}
