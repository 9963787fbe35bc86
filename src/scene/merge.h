/* Bakes the nodes' transforms into copies of their meshes, and joins all that has one material. */
#ifndef PL_SCENE_MERGE_H
#define PL_SCENE_MERGE_H

#include "mesh/geometry.h"
#include "scene/builder.h"

/* Replaces the geometries, and the builder's meshes with one that a new root node places. The other
 * nodes stay, with no meshes. */
bool pl_merge(pl_builder *builder, pl_geometries *geometries);

#endif
