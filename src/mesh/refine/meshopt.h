/* The calls into meshoptimizer. In a build without it, each fails the load and says why. */
#ifndef PL_MESH_REFINE_MESHOPT_H
#define PL_MESH_REFINE_MESHOPT_H

#include "mesh/geometry.h"

#ifndef PL_HAS_MESHOPTIMIZER
/* Does that for a job such as "simplifying", and returns false. */
bool pl_meshopt_refuse(pl_load *load, const char *job);
#endif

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

/* Clusters of triangles, as lists that follow each other. */
typedef struct pl_clusters {
    uint32_t *indices; /* the surface's triangles in a new order; it has room for them all */
    uint32_t *ends;    /* of each cluster in those; it has room for one for each triangle */
    uint32_t count;
} pl_clusters;

bool pl_meshopt_cluster(pl_load *load, pl_surface surface, uint32_t most_vertices,
                        uint32_t most_triangles, pl_clusters *out);

/* For up to 512 triangles: about the middle of the least sphere round them, and of the least cone
 * round their counter-clockwise normals. That axis is zero if they face too many ways. */
bool pl_meshopt_find_middles(pl_load *load, pl_surface cluster, float center[3], float axis[3]);

#endif
