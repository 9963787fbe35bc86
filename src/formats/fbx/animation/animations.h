/* Bakes each take that has keys into an animation. */
#ifndef PL_FORMATS_FBX_ANIMATION_ANIMATIONS_H
#define PL_FORMATS_FBX_ANIMATION_ANIMATIONS_H

#include "formats/fbx/scene/conversion.h"

/* Once the nodes and their meshes are made, and before they are turned into plinth's axes. */
bool pl_fbx_add_animations(pl_fbx *fbx);

#endif
