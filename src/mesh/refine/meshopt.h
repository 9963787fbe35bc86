/* The calls into meshoptimizer. In a build without it, each fails the load and says why. */
#ifndef PL_MESH_REFINE_MESHOPT_H
#define PL_MESH_REFINE_MESHOPT_H

#include "mesh/geometry.h"

/* Triangles over positions that are `width` floats apart. */
typedef struct pl_surface {
    const float *positions;
    const uint32_t *indices;
    uint32_t width, vertex_count, index_count;
} pl_surface;

static inline pl_surface pl_surface_of(const pl_geometry *geometry, const uint32_t *indices,
                                       uint32_t index_count) {
    return (pl_surface){geometry->vertices, indices, geometry->width, geometry->vertex_count,
                        index_count};
}

typedef enum pl_reduction {
    PL_COLLAPSE_INSIDE, /* collapse edges, but leave open borders as they are */
    PL_COLLAPSE_ALL,
    PL_CLUSTER /* join the vertices in each cell of a grid, whatever the topology */
} pl_reduction;

/* Each writes to `out`, which has room for the surface's indices and is not them. */
bool pl_meshopt_order_for_cache(pl_load *load, pl_surface surface, uint32_t *out);
bool pl_meshopt_order_for_overdraw(pl_load *load, pl_surface surface, uint32_t *out);

/* Aims at `target` indices, and may leave none. The error is a share of the surface's size. */
bool pl_meshopt_reduce(pl_load *load, pl_surface surface, pl_reduction how, uint32_t target,
                       pl_lod *out);

#endif
