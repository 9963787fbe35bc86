/* The part of a pose that value tracks change: its own copies of the scene's cameras and lights,
 * and of those materials that any animation changes. */
#ifndef PL_SCENE_POSE_VALUES_H
#define PL_SCENE_POSE_VALUES_H

#include <plinth/plinth.h>

typedef struct pl_posed_values {
    const plinth_scene *scene;
    plinth_camera *cameras;
    plinth_light *lights;
    plinth_material **materials; /* by index; NULL, or NULL where the scene's own serves */
} pl_posed_values;

/* The memory that they need, which is a multiple of a pointer's size. */
size_t pl_size_of_posed_values(const plinth_scene *scene);
pl_posed_values pl_lay_out_posed_values(const plinth_scene *scene, void *memory);

/* `animation` may be NULL. The tracks of nodes are left to the caller. */
void pl_sample_values(const pl_posed_values *values, const plinth_animation *animation,
                      float seconds);

/* A weight that is out of range, or no number, counts as the nearer end or 0. */
static inline float pl_clamp_weight(float weight) {
    return weight > 0 ? (weight < 1 ? weight : 1) : 0;
}

/* The weight that a node gets. `mask` may be NULL. */
static inline float pl_masked(float weight, const float *mask, const plinth_node *node) {
    return mask ? weight * pl_clamp_weight(mask[node->index]) : weight;
}

/* With a mask, the materials are left as they are. */
void pl_blend_values(const pl_posed_values *values, const pl_posed_values *from,
                     const pl_posed_values *to, float share, const float *mask);

#endif
