/* Bounds for a part in any pose, with no visit to its vertices. A skinned vertex is an average of
 * where its joints take it, so it lies within the box around each joint's box of vertices. */
#ifndef PLINTH_GPU_PLAN_DEFORMED_BOUNDS_H
#define PLINTH_GPU_PLAN_DEFORMED_BOUNDS_H

#include "gpu/upload.h"

typedef struct pl_gpu_joint_box {
    uint32_t joint;
    plinth_bounds vertices; /* that it moves, in mesh space */
} pl_gpu_joint_box;

typedef struct pl_gpu_deformed {
    pl_gpu_joint_box *joints; /* only those that the part uses */
    size_t joint_count;
    plinth_bounds *deltas; /* for each morph target */
} pl_gpu_deformed;

bool pl_gpu_measure_deformed(pl_load *load, const plinth_part *part, pl_gpu_deformed *self);

/* In world space if the draw is skinned, and otherwise in mesh space. */
plinth_bounds pl_gpu_box_in_pose(const pl_gpu_deformed *self, const plinth_draw *draw,
                                 const plinth_pose *pose);

/* Grows `whole` to hold `box` as `matrix` places it. */
void pl_gpu_include_box(plinth_bounds *whole, const plinth_bounds *box, const float matrix[16]);

#endif
