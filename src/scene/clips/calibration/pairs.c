/* Lists the paired nodes with their reference poses, and finds the bones among them. */
#include "scene/clips/calibration/pairs.h"

#include "base/limits.h"
#include "base/math/matrix.h"
#include "base/math/transform.h"
#include "scene/rigs.h"

/* A bone that is this share of the longest has no direction to speak of. */
#define SHORTEST_BONE 1e-3
/* The sine of the least angle between two bones that settles a joint's roll. */
#define LEAST_CROSSING 0.1

typedef struct reference_node {
    pl_similarity local, world;
    const plinth_skin *skin; /* the latest that has it as a joint, and its matrix there */
    const float *mesh_to_joint;
    bool is_below_joint, is_above_joint;
    pl_node_pair *pair;
} reference_node;

/* ---- Reference poses ----------------------------------------------------------------------- */

/* Each skin has a mesh space of its own, so a joint is placed by a parent in the same skin. */
static void read_skin(const plinth_skin *skin, bool wants_bind_pose, reference_node *nodes) {
    for (size_t i = 0; i < skin->joint_count; i++) {
        nodes[skin->joints[i]->index].skin = skin;
        nodes[skin->joints[i]->index].mesh_to_joint = skin->mesh_to_joint + 16 * i;
    }
    for (size_t i = 0; wants_bind_pose && i < skin->joint_count; i++) {
        const plinth_node *joint = skin->joints[i];
        const float *own = nodes[joint->index].mesh_to_joint;
        if (joint->parent && nodes[joint->parent->index].skin == skin && !pl_is_identity(own)) {
            float joint_to_mesh[16], joint_to_parent[16];
            pl_invert_matrix(own, joint_to_mesh);
            pl_multiply_matrices(nodes[joint->parent->index].mesh_to_joint, joint_to_mesh,
                                 joint_to_parent);
            plinth_transform bound = pl_decompose(joint_to_parent);
            nodes[joint->index].local = pl_similarity_of(&bound);
        }
    }
}

static reference_node *find_reference_pose(pl_load *load, const pl_binding_target *scene,
                                           bool wants_bind_pose, bool mirrors) {
    reference_node *nodes = pl_allocate_zeroed(load, scene->node_count, sizeof *nodes);
    if (!nodes) {
        return NULL;
    }
    for (size_t i = 0; i < scene->node_count; i++) {
        nodes[i].local = pl_similarity_of(&scene->nodes[i]->transform);
    }
    for (size_t i = 0; i < scene->skin_count; i++) {
        if (!pl_count_effort(load, 16 * (uint64_t)scene->skins[i]->joint_count)) {
            return NULL;
        }
        read_skin(scene->skins[i], wants_bind_pose, nodes);
    }
    for (size_t i = 0; i < scene->node_count; i++) {
        const plinth_node *parent = scene->nodes[i]->parent;
        const reference_node *above = parent ? &nodes[parent->index] : NULL;
        nodes[i].local = pl_mirrored_if(mirrors, nodes[i].local);
        nodes[i].world =
            above ? pl_similarity_product(above->world, nodes[i].local) : nodes[i].local;
        nodes[i].is_below_joint = above && (above->skin || above->is_below_joint);
    }
    for (size_t i = scene->node_count; i-- > 0;) {
        const plinth_node *parent = scene->nodes[i]->parent;
        if (parent && (nodes[i].skin || nodes[i].is_above_joint)) {
            nodes[parent->index].is_above_joint = true;
        }
    }
    return nodes;
}

/* ---- Pairs --------------------------------------------------------------------------------- */

static pl_similarity relative_to(const reference_node *ancestor, const reference_node *node) {
    return ancestor ? pl_similarity_product(pl_similarity_inverse(ancestor->world), node->world)
                    : node->world;
}

static void add_pair(pl_calibration *calibration, const reference_node *sources,
                     reference_node *targets, size_t index) {
    const pl_binding *binding = calibration->binding;
    uint32_t partner = binding->target.partners[index], anchor = binding->target.anchors[index];
    reference_node *node = &targets[index];
    const reference_node *above = anchor == PL_NONE ? NULL : &targets[anchor];
    pl_node_pair *pair = node->pair = &calibration->pairs[calibration->count++];
    *pair = (pl_node_pair){
        .source = binding->source.nodes[partner],
        .target = binding->target.nodes[index],
        .parent = above ? above->pair : NULL,
        .source_local = relative_to(above ? &sources[binding->target.partners[anchor]] : NULL,
                                    &sources[partner]),
        .target_local = relative_to(above, node),
        .target_world = node->world,
        .own_scale_ratio = node->local.scale / sources[partner].local.scale,
        .is_joint = node->skin != NULL,
        .is_below_joint = node->is_below_joint,
        .is_above_joint = node->is_above_joint};
    pl_node_pair *parent = pair->parent;
    if (parent && (!parent->first_child || (pair->is_joint && !parent->first_child->is_joint))) {
        parent->first_child = pair;
        parent->is_armature =
            !parent->is_joint && !parent->is_below_joint &&
            (parent->is_above_joint || (!parent->parent && !parent->target->mesh));
    }
}

/* ---- Bones --------------------------------------------------------------------------------- */

/* In the target's world. 0 if it can be no bone: a skeleton's place in its armature is a pose. */
static double fixed_length_of(const pl_binding *binding, const pl_node_pair *pair) {
    const pl_node_pair *parent = pair->parent;
    uint32_t varying = binding->keyed[pair->source->index].varying;
    if (!parent || parent->is_armature || varying & PL_PROPERTY_BIT(PLINTH_PROPERTY_TRANSLATION) ||
        binding->source.anchors[pair->source->index] != parent->source->index ||
        !isnormal(pl_length(pair->source_local.shift))) {
        return 0;
    }
    double length = pl_length(pair->target_local.shift) * fabs(parent->target_world.scale);
    return isnormal(length) ? length : 0;
}

static double crossing_of(const pl_node_pair *bone, const pl_node_pair *other) {
    return pl_length(pl_cross(pl_direction_of(bone->target_local.shift),
                              pl_direction_of(other->target_local.shift)));
}

static void find_bones(pl_calibration *calibration) {
    const pl_binding *binding = calibration->binding;
    pl_node_pair *pairs = calibration->pairs, *end = pairs + calibration->count;
    double longest = 0;
    for (const pl_node_pair *pair = pairs; pair < end; pair++) {
        longest = fmax(longest, fixed_length_of(binding, pair));
    }
    for (pl_node_pair *pair = pairs; pair < end; pair++) {
        double length = fixed_length_of(binding, pair);
        pair->is_bone = pair->parent && length > SHORTEST_BONE * longest;
        calibration->bone_count += pair->is_bone;
        if (pair->is_bone && (!pair->parent->main_bone ||
                              length > fixed_length_of(binding, pair->parent->main_bone))) {
            pair->parent->main_bone = pair;
        }
    }
    for (const pl_node_pair *pair = pairs; pair < end; pair++) {
        pl_node_pair *parent = pair->is_bone ? pair->parent : NULL;
        if (parent && crossing_of(parent->main_bone, pair) >
                          (parent->cross_bone ? crossing_of(parent->main_bone, parent->cross_bone)
                                              : LEAST_CROSSING)) {
            parent->cross_bone = pair;
        }
    }
}

bool pl_list_pairs(pl_calibration *calibration) {
    const pl_binding *binding = calibration->binding;
    pl_load *load = binding->builder->load;
    const plinth_scene *clips = binding->clips;
    const pl_binding_target source = {.nodes = clips->nodes,
                                      .node_count = clips->node_count,
                                      .skins = clips->skins,
                                      .skin_count = clips->skin_count};
    calibration->is_skinned = binding->scene.skin_count > 0;
    bool are_bound = calibration->is_skinned && clips->skin_count > 0;
    reference_node *sources = find_reference_pose(load, &source, are_bound, binding->mirrors);
    reference_node *targets = find_reference_pose(load, &binding->scene, are_bound, false);
    calibration->pairs = pl_allocate(load, PL_MIN(binding->source.count, binding->target.count),
                                     sizeof(pl_node_pair));
    if (!sources || !targets || !calibration->pairs) {
        return false;
    }
    for (size_t i = 0; i < binding->target.count; i++) {
        if (binding->target.partners[i] != PL_NONE) {
            add_pair(calibration, sources, targets, i);
        }
    }
    find_bones(calibration);
    pl_release(load, sources);
    pl_release(load, targets);
    return true;
}
