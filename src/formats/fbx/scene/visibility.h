/* Which models show: those that the artist didn't hide, and one level of each LOD group. */
#ifndef PL_FORMATS_FBX_SCENE_VISIBILITY_H
#define PL_FORMATS_FBX_SCENE_VISIBILITY_H

#include "formats/fbx/scene/conversion.h"

bool pl_fbx_read_visibility(const pl_fbx *fbx);

#endif
