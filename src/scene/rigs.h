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

static inline size_t pl_values_per_key(const plinth_track *track) {
    return track->interpolation == PLINTH_INTERPOLATION_CUBIC ? 3 : 1;
}

/* Takes its skin from each node whose mesh it can't move, with a warning. */
bool pl_check_skins(pl_builder *builder, const pl_geometries *geometries);

bool pl_publish_rigs(pl_builder *builder, plinth_scene *scene);

#endif
