/* A take's tracks for visibility, cameras, lights and materials. */
#ifndef PL_FORMATS_FBX_ANIMATION_VALUES_H
#define PL_FORMATS_FBX_ANIMATION_VALUES_H

#include "formats/fbx/animation/sampling.h"
#include "formats/fbx/scene/conversion.h"

/* `subject` has the `property` and the `node` or `material` that all the tracks get, and `object`
 * is what states its values. `motion` needs its mixer and leeway. The list of tracks is a block. */
bool pl_fbx_bake_values(const pl_fbx *fbx, const plinth_track *subject, const pl_fbx_object *object,
                        pl_fbx_motion motion, pl_baked *baked);

#endif
