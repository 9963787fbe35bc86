/* What stands behind a scene that a caller holds. */
#ifndef PL_SCENE_OWNER_H
#define PL_SCENE_OWNER_H

#include "scene/builder.h"

/* A scene is the first member of this, which is itself among the memory that it lists. */
typedef struct pl_owned_scene {
    plinth_scene scene;
    pl_result_memory memory;
    plinth_allocate_fn *allocate;
    pl_placement placement;
    uint64_t input_size; /* of all its files */
    /* See file_order.h. The meshes' lists of parts are ranges of one array, and so is this. */
    const struct pl_part_order *const *part_orders;
    size_t position_list_count;
} pl_owned_scene;

static inline const pl_owned_scene *pl_owner_of(const plinth_scene *scene) {
    return (const pl_owned_scene *)scene;
}

#endif
