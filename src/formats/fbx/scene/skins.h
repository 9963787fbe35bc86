/* Skins. A geometry's skin deformer has a cluster for each bone, which lists the control points
 * that the bone moves, and how much. */
#ifndef PL_FORMATS_FBX_SCENE_SKINS_H
#define PL_FORMATS_FBX_SCENE_SKINS_H

#include "formats/fbx/scene/conversion.h"

/* Gives a source the joints and weights of its geometry, if that has any, and the nodes of `models`
 * their skin. The source's positions must still be the geometry's control points, and every node
 * must have its `node_to_world`, and these their `mesh_to_node`. */
bool pl_fbx_add_skin(pl_fbx *fbx, const pl_fbx_object *geometry, pl_source *source,
                     const pl_fbx_object *const *models, size_t model_count);

#endif
