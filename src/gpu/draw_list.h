/* Works out once all that each draw call needs, so that the scene can go. */
#ifndef PLINTH_GPU_DRAW_LIST_H
#define PLINTH_GPU_DRAW_LIST_H

#include "placement.h"
#include "upload.h"

typedef struct pl_gpu_range {
    uint32_t first_index;
    uint32_t count; /* of indices, or of vertices if there are none */
} pl_gpu_range;

/* base_vertex and the counts are at most INT32_MAX. */
typedef struct pl_gpu_draw {
    size_t buffers, material; /* indices in the scene's lists */
    plinth_topology topology;
    uint32_t base_vertex;
    pl_gpu_range whole;
    const pl_gpu_range *lods;
    size_t lod_count;
    pl_gpu_placement placement;
} pl_gpu_draw;

/* One for each of the scene's. */
const pl_gpu_draw *pl_gpu_record_draws(pl_load *upload, const plinth_scene *scene);

/* Level 0 is the whole, and a level past the last is the last. */
static inline pl_gpu_range pl_gpu_range_at(const pl_gpu_draw *draw, size_t level) {
    size_t lod = level < draw->lod_count ? level : draw->lod_count;
    return lod > 0 ? draw->lods[lod - 1] : draw->whole;
}

#endif
