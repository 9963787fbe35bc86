/* All that each draw call needs, copied once so that the scene can go. */
#ifndef PLINTH_GPU_DRAW_LIST_H
#define PLINTH_GPU_DRAW_LIST_H

#include "upload.h"

typedef struct pl_gpu_range {
    uint32_t first_index;
    uint32_t count; /* of indices, or of vertices if there are none */
} pl_gpu_range;

/* Where a draw goes, and which way it then faces. */
typedef struct pl_gpu_placement {
    float mesh_to_world[16], normal_to_world[9];
    bool mirrored;
} pl_gpu_placement;

pl_gpu_placement pl_gpu_place(const float mesh_to_world[16]);

/* The vertex numbers and the counts are at most INT32_MAX. */
typedef struct pl_gpu_draw {
    size_t buffers, material; /* indices in the scene's lists */
    plinth_topology topology;
    uint32_t base_vertex, first_vertex; /* they differ only with absolute indices */
    pl_gpu_range whole;
    const pl_gpu_range *lods;
    size_t lod_count;
    pl_gpu_placement placement;
} pl_gpu_draw;

typedef struct pl_gpu_draw_list {
    const pl_gpu_draw *draws;
    size_t count, posed_count; /* as the scene's draw_count and posed_draw_count */
} pl_gpu_draw_list;

bool pl_gpu_record_draws(pl_load *upload, const plinth_scene *scene, pl_gpu_draw_list *list);

/* Level 0 is the whole, and a level past the last is the last. */
static inline pl_gpu_range pl_gpu_range_at(const pl_gpu_draw *draw, size_t level) {
    size_t lod = level < draw->lod_count ? level : draw->lod_count;
    return lod > 0 ? draw->lods[lod - 1] : draw->whole;
}

/* How many joints and weights a vertex has in set 0. A GPU makes a fourth component that an
 * attribute lacks 1, so a shader must know when to stop. */
uint32_t pl_gpu_count_influences(const plinth_buffers *buffers);

/* How many sets of joints and weights follow set 0. */
uint32_t pl_gpu_count_later_influence_sets(const plinth_buffers *buffers);

#endif
