/* A model far from zero has the large part of its coordinates in the translations of its roots. */
#ifndef PL_FORMATS_FBX_SCENE_ORIGIN_H
#define PL_FORMATS_FBX_SCENE_ORIGIN_H

#include "formats/fbx/scene/conversion.h"

/* Once the meshes are made: sets the builder's origin if floats are too coarse where the roots
 * are, and places them from there. */
void pl_fbx_choose_origin(const pl_fbx *fbx);

#endif
