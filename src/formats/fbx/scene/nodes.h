/* A node for each of the artist's models, and none besides. */
#ifndef PL_FORMATS_FBX_SCENE_NODES_H
#define PL_FORMATS_FBX_SCENE_NODES_H

#include "formats/fbx/scene/conversion.h"

/* Also fills in `made` and `models`, and works out where the nodes are in the world. */
bool pl_fbx_add_nodes(pl_fbx *fbx);

/* What describes a model as a "Camera" or a "Light", or NULL if it is no such thing. */
const pl_fbx_object *pl_fbx_attribute(const pl_fbx *fbx, const pl_fbx_object *model,
                                      const char *subclass);

#endif
