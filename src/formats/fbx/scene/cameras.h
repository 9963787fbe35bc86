/* The artist's cameras. */
#ifndef PL_FORMATS_FBX_SCENE_CAMERAS_H
#define PL_FORMATS_FBX_SCENE_CAMERAS_H

#include "formats/fbx/scene/conversion.h"

bool pl_fbx_add_cameras(const pl_fbx *fbx);

/* The numbers that a take can change, of a camera that has its node and projection. */
void pl_fbx_read_lens(const pl_fbx *fbx, const pl_fbx_object *stated, plinth_camera *camera);

#endif
