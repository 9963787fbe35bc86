/* Warns of what a take changes that no track follows. */
#ifndef PL_FORMATS_FBX_ANIMATION_UNPLAYED_H
#define PL_FORMATS_FBX_ANIMATION_UNPLAYED_H

#include "formats/fbx/animation/takes.h"
#include "formats/fbx/scene/conversion.h"

/* For the take whose tracks were added last. */
bool pl_fbx_warn_of_unplayed(const pl_fbx *fbx, pl_fbx_takes *takes, const pl_fbx_take *take);

#endif
