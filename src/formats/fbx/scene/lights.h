/* The artist's lights. */
#ifndef PL_FORMATS_FBX_SCENE_LIGHTS_H
#define PL_FORMATS_FBX_SCENE_LIGHTS_H

#include "formats/fbx/scene/conversion.h"

bool pl_fbx_add_lights(const pl_fbx *fbx);

#endif
