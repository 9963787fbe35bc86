#ifndef PL_SCENE_DRAWS_H
#define PL_SCENE_DRAWS_H

#include "base/load.h"

/* Gives each node a draw for each part of its mesh, and the scene their list and bounds. The nodes'
 * world matrices and their meshes must be complete. */
bool pl_make_draws(pl_load *load, plinth_node *const *nodes, size_t node_count,
                   plinth_scene *scene);

#endif
