/* Cameras and lights that point at other models, whatever their own rotation. */
#ifndef PL_FORMATS_FBX_SCENE_AIM_H
#define PL_FORMATS_FBX_SCENE_AIM_H

#include "base/math/vector.h"
#include "formats/fbx/scene/conversion.h"

/* The node of the model that is linked to this one's `property`, or NULL. */
const plinth_node *pl_fbx_target_of(const pl_fbx *fbx, const pl_fbx_object *model,
                                    const char *property);

/* The unit vector, in the model's space, toward the model that is linked to its `property`. False,
 * with `direction` left as it is, if there is no such model or it lies in no direction. */
bool pl_fbx_find_target(const pl_fbx *fbx, const pl_fbx_object *model, const char *property,
                        float direction[3]);

/* The same for a direction in the world. */
bool pl_fbx_direction_in_node(const plinth_node *node, pl_vector world, float direction[3]);

#endif
