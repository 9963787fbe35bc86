/* Removes triangles, keeping the shape as well as it can. Lines and points stay. */
#ifndef PL_MESH_REFINE_SIMPLIFY_H
#define PL_MESH_REFINE_SIMPLIFY_H

#include "mesh/geometry.h"

typedef enum pl_borders {
    PL_BORDERS_FREE,
    PL_BORDERS_SHARED, /* other parts may meet them, so they move only as a last resort */
    PL_BORDERS_FIXED
} pl_borders;

/* Makes a new block of about `target` indices, and never none, from those of `level`. Its error is
 * the distance from `level`. */
bool pl_coarsen(pl_load *load, const pl_geometry *geometry, pl_lod level, uint32_t target,
                pl_borders borders, pl_lod *coarse);

/* Keeps the share of the triangles that the options ask for. */
bool pl_simplify(pl_load *load, pl_geometry *geometry, pl_borders borders);

/* Of the geometries and all their submeshes. */
uint64_t pl_count_triangles(const pl_geometries *geometries);

/* Warns if far more of the triangles are left than was asked. For one thread. */
bool pl_review_simplifying(pl_load *load, uint64_t before, uint64_t after);

#endif
