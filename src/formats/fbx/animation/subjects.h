/* Finds the nodes and materials that a take may change, in time that follows the take's size and
 * not the scene's: an exporter may write a take for each of thousands of nodes. */
#ifndef PL_FORMATS_FBX_ANIMATION_SUBJECTS_H
#define PL_FORMATS_FBX_ANIMATION_SUBJECTS_H

#include "formats/fbx/animation/takes.h"
#include "formats/fbx/scene/conversion.h"

/* A subject is a node's index, or the count of nodes plus a material's. Zero is an empty set. */
typedef struct pl_fbx_subjects {
    PL_ARRAY(uint32_t) list; /* of the latest take, in order, and so parents first */

    /* Lists of who depends on each object, and then on each node's scale. */
    uint32_t *first_dependents;
    PL_ARRAY(struct pl_fbx_dependent) dependents;
    uint8_t *marks;
} pl_fbx_subjects;

bool pl_fbx_begin_subjects(const pl_fbx *fbx, pl_fbx_takes *takes, pl_fbx_subjects *subjects);

/* Says that a node's transform depends on the scale of its parent. */
bool pl_fbx_add_heir(const pl_fbx *fbx, pl_fbx_subjects *subjects, const plinth_node *heir);

bool pl_fbx_list_subjects(const pl_fbx *fbx, pl_fbx_takes *takes, const pl_fbx_take *take,
                          pl_fbx_subjects *subjects);

#endif
