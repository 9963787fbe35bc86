/* Warns of what a take changes that no track follows. */
#ifndef PL_FORMATS_FBX_ANIMATION_UNPLAYED_H
#define PL_FORMATS_FBX_ANIMATION_UNPLAYED_H

#include "formats/fbx/animation/takes.h"
#include "formats/fbx/scene/conversion.h"

/* The cameras and lights that have a target. Zero is ready for pl_fbx_find_aimers. */
typedef struct pl_fbx_aimers {
    PL_ARRAY(struct pl_fbx_aimer) list;
    uint8_t *changing; /* for each node, a bit for each property; zero between takes */
} pl_fbx_aimers;

bool pl_fbx_find_aimers(const pl_fbx *fbx, pl_fbx_aimers *aimers);

/* For the take whose tracks were added last. */
bool pl_fbx_warn_of_unplayed(const pl_fbx *fbx, pl_fbx_takes *takes, const pl_fbx_take *take,
                             const pl_fbx_aimers *aimers);

#endif
