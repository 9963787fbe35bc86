/* Measures meshes as they are drawn at rest. A skinned one is wherever its joints put it, whatever
 * its node's matrix says, and morph targets may have weights before any animation plays. */
#ifndef PL_SCENE_REST_H
#define PL_SCENE_REST_H

#include "scene/builder.h"

/* Grows the bounds around one instance of a geometry of the node's mesh. The nodes' world matrices
 * must be current. False if the load failed. */
bool pl_include_at_rest(pl_load *load, plinth_bounds *bounds, const plinth_node *node,
                        size_t instance, const pl_geometry *geometry);

/* Corrects the bounds and mesh_to_world of the draws that are skinned or morphed. */
bool pl_pose_draws_at_rest(const pl_builder *builder);

#endif
