/* The artist's cameras. */
#ifndef PL_FORMATS_FBX_SCENE_CAMERAS_H
#define PL_FORMATS_FBX_SCENE_CAMERAS_H

#include "formats/fbx/scene/conversion.h"

bool pl_fbx_add_cameras(const pl_fbx *fbx);

#endif
