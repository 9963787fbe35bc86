/* What a file may hold and a scene can't. */
#ifndef PL_FORMATS_FBX_SCENE_UNSUPPORTED_H
#define PL_FORMATS_FBX_SCENE_UNSUPPORTED_H

#include "formats/fbx/scene/conversion.h"

bool pl_fbx_warn_of_unsupported(const pl_fbx *fbx);

/* That passes over meshes. Each is checked as it is read, while its records are in the cache. */
bool pl_fbx_warn_of_mesh(const pl_fbx *fbx, const pl_fbx_object *mesh);

#endif
