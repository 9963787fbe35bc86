/* FBX's materials, whichever shader they describe, as plinth's one record. */
#ifndef PL_FORMATS_FBX_SCENE_MATERIALS_H
#define PL_FORMATS_FBX_SCENE_MATERIALS_H

#include "formats/fbx/scene/conversion.h"

/* The scene's material for `material` on this model, made at its first use; NULL asks for the
 * default. The geometry names the uv sets, and in version 6 the model holds the textures. NULL if
 * the load failed. */
const plinth_material *pl_fbx_scene_material(pl_fbx *fbx, const pl_fbx_object *model,
                                             const pl_fbx_object *geometry,
                                             const pl_fbx_object *object);

/* What one of the scene's materials was made from; NULL for the default. */
const pl_fbx_object *pl_fbx_material_object(const pl_fbx *fbx, const plinth_material *material);

/* Its values as a copy of that object, with overrides, states them. Any thread may call this. */
plinth_material pl_fbx_reread_material(const pl_fbx *fbx, const plinth_material *rest,
                                       const pl_fbx_object *object);

/* Mentions the file of every texture, whether or not a material uses it. */
bool pl_fbx_mention_files(const pl_fbx *fbx);

#endif
