/* A scene at one moment. A pose is one allocation, made when it is created. */
#include "scene/pose/pose.h"

#include "base/math/matrix.h"
#include "base/math/transform.h"
#include "scene/cameras_and_lights.h"
#include "scene/draws.h"
#include "scene/owner.h"
#include "scene/pose/keys.h"
#include "scene/rigs.h"

#include <stdlib.h>

/* ---- Memory -------------------------------------------------------------------------------- */

/* The scene holds as much, so the sum can't overflow. */
static size_t size_for(const plinth_scene *scene) {
    size_t floats = 0;
    for (size_t i = 0; i < scene->node_count; i++) {
        floats += pl_morph_count_of(scene->nodes[i]);
    }
    for (size_t i = 0; i < scene->skin_count; i++) {
        floats += 16 * scene->skins[i]->joint_count;
    }
    return sizeof(plinth_pose) + scene->node_count * sizeof(pl_posed_node) +
           pl_size_of_posed_values(scene) + scene->skin_count * sizeof(float *) +
           floats * sizeof(float);
}

static void lay_out(plinth_pose *pose) {
    const plinth_scene *scene = pose->scene;
    char *values = (char *)(pose->nodes + scene->node_count);
    pose->values = pl_lay_out_posed_values(scene, values);
    pose->joint_matrices = (float **)(values + pl_size_of_posed_values(scene));
    float *next = (float *)(pose->joint_matrices + scene->skin_count);
    for (size_t i = 0; i < scene->node_count; i++) {
        pose->nodes[i].morph_weights = next;
        next += pl_morph_count_of(scene->nodes[i]);
    }
    for (size_t i = 0; i < scene->skin_count; i++) {
        pose->joint_matrices[i] = next;
        next += 16 * scene->skins[i]->joint_count;
    }
}

plinth_pose *plinth_pose_create(const plinth_scene *scene) {
    if (!scene) {
        return NULL;
    }
    const pl_owned_scene *owner = pl_owner_of(scene);
    size_t size = size_for(scene);
    plinth_pose *pose =
        owner->allocate ? owner->allocate(owner->memory.allocator_user, size) : malloc(size);
    if (pose) {
        *pose = (plinth_pose){.scene = scene,
                              .size = size,
                              .release = owner->memory.release,
                              .allocator_user = owner->memory.allocator_user,
                              .variant = scene->variant};
        lay_out(pose);
        plinth_pose_sample(pose, NULL, 0);
    }
    return pose;
}

void plinth_pose_free(plinth_pose *pose) {
    if (pose && pose->release) {
        pose->release(pose->allocator_user, pose, pose->size);
    } else {
        free(pose);
    }
}

/* ---- Moving -------------------------------------------------------------------------------- */

void plinth_pose_update(plinth_pose *pose) {
    const plinth_scene *scene = pose->scene;
    for (size_t i = 0; i < scene->node_count; i++) {
        const plinth_node *node = scene->nodes[i];
        float composed[16];
        if (pose->nodes[i].has_moved) {
            pl_compose(&pose->nodes[i].transform, composed);
        }
        pl_multiply_matrices(node->parent ? pose->nodes[node->parent->index].node_to_world
                                          : pl_identity,
                             pose->nodes[i].has_moved ? composed : node->node_to_parent,
                             pose->nodes[i].node_to_world);
        pose->nodes[i].visible = pl_shows(
            node, pose->nodes[i].hidden, !node->parent || pose->nodes[node->parent->index].visible);
        if (node->camera) {
            pl_place_camera(&pose->values.cameras[node->camera->index],
                            pose->nodes[i].node_to_world);
        }
        if (node->light) {
            pl_place_light(&pose->values.lights[node->light->index], pose->nodes[i].node_to_world);
        }
    }
    for (size_t i = 0; i < scene->skin_count; i++) {
        const plinth_skin *skin = scene->skins[i];
        for (size_t joint = 0; joint < skin->joint_count; joint++) {
            pl_multiply_matrices(pose->nodes[skin->joints[joint]->index].node_to_world,
                                 skin->mesh_to_joint + 16 * joint,
                                 pose->joint_matrices[i] + 16 * joint);
        }
    }
}

static void put_at_rest(pl_posed_node *posed, const plinth_node *node) {
    posed->transform = node->transform;
    posed->has_moved = false;
    posed->hidden = node->hidden;
    for (size_t i = 0; i < pl_morph_count_of(node); i++) {
        posed->morph_weights[i] = node->morph_weights[i];
    }
}

static float *value_of(pl_posed_node *posed, plinth_property property) {
    return property == PLINTH_PROPERTY_MORPH_WEIGHTS
               ? posed->morph_weights
               : pl_transform_values(&posed->transform, property);
}

/* All of an animation's tracks are of one scene, so the first tells. */
bool plinth_animation_fits(const plinth_scene *scene, const plinth_animation *animation) {
    const plinth_track *first = animation->track_count > 0         ? animation->tracks[0]
                                : animation->value_track_count > 0 ? animation->value_tracks[0]
                                                                   : NULL;
    if (first && first->node) {
        return first->node->index < scene->node_count &&
               scene->nodes[first->node->index] == first->node;
    }
    if (first) {
        return first->material->index < scene->material_count &&
               scene->materials[first->material->index] == first->material;
    }
    return (animation->index < scene->animation_count &&
            scene->animations[animation->index] == animation);
}

void plinth_pose_sample(plinth_pose *pose, const plinth_animation *animation, float seconds) {
    animation = animation && plinth_animation_fits(pose->scene, animation) ? animation : NULL;
    for (size_t i = 0; i < pose->scene->node_count; i++) {
        put_at_rest(&pose->nodes[i], pose->scene->nodes[i]);
    }
    for (size_t i = 0; animation && i < animation->track_count; i++) {
        const plinth_track *track = animation->tracks[i];
        pl_posed_node *posed = &pose->nodes[track->node->index];
        pl_sample_track(track, seconds, value_of(posed, track->property));
        posed->has_moved |= track->property != PLINTH_PROPERTY_MORPH_WEIGHTS;
    }
    for (size_t i = 0; animation && i < animation->value_track_count; i++) {
        const plinth_track *track = animation->value_tracks[i];
        if (track->property == PLINTH_PROPERTY_VISIBILITY) {
            float shown;
            pl_sample_track(track, seconds, &shown);
            pose->nodes[track->node->index].hidden = shown == 0;
        } else if (track->property == PLINTH_PROPERTY_MORPH_WEIGHT) {
            pl_sample_track(track, seconds,
                            pose->nodes[track->node->index].morph_weights + track->morph_target);
        }
    }
    pl_sample_values(&pose->values, animation, seconds);
    plinth_pose_update(pose);
}

void plinth_pose_set_transform(plinth_pose *pose, const plinth_node *node,
                               const plinth_transform *transform) {
    pl_posed_node *posed = &pose->nodes[node->index];
    posed->transform = *transform;
    pl_normalize_quaternion(posed->transform.rotation);
    posed->has_moved = true;
}

void plinth_pose_set_morph_weight(plinth_pose *pose, const plinth_node *node, size_t target,
                                  float weight) {
    if (target < pl_morph_count_of(node)) {
        pose->nodes[node->index].morph_weights[target] = weight;
    }
}

void plinth_pose_set_variant(plinth_pose *pose, const plinth_variant *variant) {
    pose->variant = variant;
}

/* ---- Reading ------------------------------------------------------------------------------- */

const plinth_transform *plinth_pose_transform(const plinth_pose *pose, const plinth_node *node) {
    return &pose->nodes[node->index].transform;
}

const float *plinth_pose_node_to_world(const plinth_pose *pose, const plinth_node *node) {
    return pose->nodes[node->index].node_to_world;
}

void plinth_pose_mesh_to_world(const plinth_pose *pose, const plinth_draw *draw, float matrix[16]) {
    pl_multiply_matrices(plinth_pose_node_to_world(pose, draw->node), draw->mesh_to_node, matrix);
}

const float *plinth_pose_joint_matrices(const plinth_pose *pose, const plinth_skin *skin) {
    return skin ? pose->joint_matrices[skin->index] : NULL;
}

const float *plinth_pose_morph_weights(const plinth_pose *pose, const plinth_node *node) {
    return pl_morph_count_of(node) > 0 ? pose->nodes[node->index].morph_weights : NULL;
}

bool plinth_pose_visible(const plinth_pose *pose, const plinth_node *node) {
    return pose->nodes[node->index].visible;
}

const plinth_material *plinth_pose_material(const plinth_pose *pose, const plinth_part *part) {
    const plinth_material *material = plinth_variant_material(part, pose->variant);
    plinth_material *const *copies = pose->values.materials;
    return copies && copies[material->index] ? copies[material->index] : material;
}

const plinth_camera *plinth_pose_camera(const plinth_pose *pose, const plinth_camera *camera) {
    return &pose->values.cameras[camera->index];
}

const plinth_light *plinth_pose_light(const plinth_pose *pose, const plinth_light *light) {
    return &pose->values.lights[light->index];
}

const plinth_scene *plinth_pose_scene(const plinth_pose *pose) {
    return pose->scene;
}
