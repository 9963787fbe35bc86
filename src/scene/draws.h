/* The list of what a scene draws. */
#ifndef PL_SCENE_DRAWS_H
#define PL_SCENE_DRAWS_H

#include "scene/builder.h"

/* The rule of plinth_node.visible. */
static inline bool pl_shows(const plinth_node *node, bool is_hidden, bool parent_shows) {
    return node->in_scene && !is_hidden &&
           (parent_shows || !node->inherits_visibility || !node->parent->in_scene);
}

/* Gives each visible node a draw for each part of its mesh, and the scene their list and bounds.
 * The nodes' world matrices and their meshes must be complete. */
bool pl_make_draws(const pl_builder *builder, plinth_scene *scene);

/* Warns if it has no draws, unless it is an animation clip or a skeleton, which needs none. */
bool pl_warn_if_empty(const pl_builder *builder, const plinth_scene *scene);

#endif
