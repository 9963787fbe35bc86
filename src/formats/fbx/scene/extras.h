/* What the artist and the exporter say beside the model: user properties and credits. */
#ifndef PL_FORMATS_FBX_SCENE_EXTRAS_H
#define PL_FORMATS_FBX_SCENE_EXTRAS_H

#include "formats/fbx/scene/conversion.h"

/* The object's user properties as the scene's JSON, or NULL. The object may be NULL. */
bool pl_fbx_read_extras(const pl_fbx *fbx, const pl_fbx_object *object, const char **extras);

bool pl_fbx_read_asset(const pl_fbx *fbx);

#endif
