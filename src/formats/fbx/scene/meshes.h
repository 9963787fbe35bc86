/* Gives each model's node its mesh. Models that have the same geometry and materials share one. */
#ifndef PL_FORMATS_FBX_SCENE_MESHES_H
#define PL_FORMATS_FBX_SCENE_MESHES_H

#include "formats/fbx/scene/conversion.h"

/* Once the nodes are made. */
bool pl_fbx_add_meshes(pl_fbx *fbx);

#endif
