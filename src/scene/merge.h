/* Bakes the nodes' transforms into copies of their meshes, and joins all that has one material. */
#ifndef PL_SCENE_MERGE_H
#define PL_SCENE_MERGE_H

#include "mesh/geometry.h"
#include "scene/builder.h"

/* Puts all that never moves into one mesh, which a new root node places. The other nodes stay, and
 * keep their meshes only if those are skinned, morphed or animated. */
bool pl_merge(pl_builder *builder, pl_geometries *geometries);

#endif
