/* Where a draw goes, and which way it then faces. */
#ifndef PLINTH_GPU_PLACEMENT_H
#define PLINTH_GPU_PLACEMENT_H

#include <plinth/plinth.h>

typedef struct pl_gpu_placement {
    float mesh_to_world[16], normal_to_world[9];
    bool mirrored;
} pl_gpu_placement;

pl_gpu_placement pl_gpu_place(const float mesh_to_world[16]);

/* One call's way through some draws. It remembers the last skin, which parts often share. */
typedef struct pl_gpu_posing {
    const plinth_pose *pose; /* NULL: nothing moves */
    const plinth_skin *skin;
    bool skin_mirrors;
} pl_gpu_posing;

/* Places a draw of the pose's scene. Returns its skin if that is not the last one, so that its
 * joints must be sent; otherwise NULL. */
const plinth_skin *pl_gpu_place_posed(pl_gpu_posing *posing, const plinth_draw *draw,
                                      pl_gpu_placement *placement);

/* How many joints and weights a vertex has. A GPU makes a fourth component that an attribute lacks
 * 1, so a shader must know when to stop. */
uint32_t pl_gpu_count_influences(const plinth_buffers *buffers);

#endif
