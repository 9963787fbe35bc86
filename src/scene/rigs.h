/* Skins and animations. Functions that return a pointer return NULL if the load failed. */
#ifndef PL_SCENE_RIGS_H
#define PL_SCENE_RIGS_H

#include "mesh/geometry.h"
#include "scene/builder.h"

/* A skin whose reader sets each joint, and changes the matrices from the identity. */
typedef struct pl_new_skin {
    plinth_skin *skin;
    const plinth_node **joints;
    float *mesh_to_joint;
} pl_new_skin;

bool pl_add_skin(pl_builder *builder, pl_span name, size_t joint_count, pl_new_skin *added);

/* Its duration starts at 0, and grows to hold its tracks. */
plinth_animation *pl_add_animation(pl_builder *builder, pl_span name);

/* Adds a copy of the track to the newest animation, and a copy of its values, which must be finite.
 * Its times must already be the scene's memory, from pl_record, so that tracks can share them. A
 * track of a field takes that from animatable.h. */
bool pl_add_track(pl_builder *builder, const plinth_track *track);

#define PL_PROPERTY_BIT(property) (1U << (property))
#define PL_TRANSFORM_BITS (PL_PROPERTY_BIT(PLINTH_PROPERTY_MORPH_WEIGHTS) - 1)

/* Says that the newest animation keys these properties of a node just as they are at rest. */
bool pl_add_hold(pl_builder *builder, const plinth_node *node, uint32_t properties);

/* The floats of a property from translation to outer scale, and how many they are. */
static inline float *pl_transform_values(const plinth_transform *transform,
                                         plinth_property property) {
    const float *const values[] = {transform->translation, transform->rotation, transform->scale,
                                   transform->outer_scale};
    return (float *)values[property];
}

static inline size_t pl_transform_width(plinth_property property) {
    return property == PLINTH_PROPERTY_ROTATION ? 4 : 3;
}

static inline size_t pl_morph_count_of(const plinth_node *node) {
    return node->mesh ? node->mesh->morph_count : 0;
}

static inline size_t pl_values_per_key(const plinth_track *track) {
    return track->interpolation == PLINTH_INTERPOLATION_CUBIC ? 3 : 1;
}

/* A key's own value, which a spline has between its slopes. */
static inline const float *pl_value_of_key(const plinth_track *track, size_t key) {
    size_t per_key = pl_values_per_key(track);
    return track->values + (key * per_key + per_key / 2) * track->width;
}

/* Takes its skin from each node whose mesh it can't move, with a warning. */
bool pl_check_skins(pl_builder *builder, const pl_geometries *geometries);

bool pl_publish_rigs(pl_builder *builder, plinth_scene *scene);

#endif
