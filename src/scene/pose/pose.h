/* What stands behind a pose that a caller holds. */
#ifndef PL_SCENE_POSE_POSE_H
#define PL_SCENE_POSE_POSE_H

#include "scene/pose/values.h"

typedef struct pl_posed_node {
    plinth_transform transform;
    float node_to_world[16];
    float *morph_weights;
    bool has_moved; /* otherwise its own matrix stands, which may be sheared */
    bool hidden, visible;
} pl_posed_node;

struct plinth_pose {
    const plinth_scene *scene;
    size_t size;
    plinth_release_fn *release;
    void *allocator_user;
    float **joint_matrices; /* for each skin */
    const plinth_variant *variant;
    pl_posed_values values;
    pl_posed_node nodes[];
};

#endif
