/* Lays out what shaders/pose.glsl reads and a pose doesn't change: the morph deltas, and each
 * vertex's influences past its first four. plinth/gl.h describes the layout. */
#ifndef PLINTH_GPU_RIG_H
#define PLINTH_GPU_RIG_H

#include "upload.h"

/* A morph target of one part. */
typedef struct pl_gpu_target {
    int32_t positions, normals, tangents; /* where each starts among the deltas, or -1 */
    float weight;
} pl_gpu_target;

/* Where one part's morph targets lie among the deltas. */
typedef struct pl_gpu_morphs {
    const pl_gpu_target *targets;
    size_t count;
    int32_t sparse_deltas; /* or 0 */
} pl_gpu_morphs;

/* Of one of the scene's buffers. */
typedef struct pl_gpu_influences {
    int32_t count, later_count, later_start;
} pl_gpu_influences;

typedef struct pl_gpu_rig {
    uint64_t delta_count;                /* in floats */
    size_t most_joints, most_targets;    /* that one draw has; both 0 if nothing deforms */
    const pl_gpu_influences *influences; /* for each of the scene's buffers */
    const pl_gpu_morphs *const *morphs;  /* for each draw, those of its part, or NULL */
} pl_gpu_rig;

/* Fills in the first three fields. */
pl_gpu_rig pl_gpu_measure_rig(const plinth_scene *scene);

/* Fills in the rest, and `deltas`. Their count must be below PL_GPU_INTEGER_LIMIT. */
bool pl_gpu_lay_out_rig(pl_load *upload, const plinth_scene *scene, pl_gpu_rig *rig, float *deltas);

/* What one draw's shader reads of its targets. */
typedef struct pl_gpu_targets_in_use {
    size_t count, dense_count;
    int32_t sparse_deltas;
} pl_gpu_targets_in_use;

/* Writes up to the rig's most_targets to `list`. `morphs` may be NULL. */
pl_gpu_targets_in_use pl_gpu_list_targets(const pl_gpu_morphs *morphs, const float *weights,
                                          pl_gpu_target *list);

#endif
