/* Orders triangles and vertices for the GPU. Lines and points stay as they are. */
#ifndef PL_MESH_REFINE_OPTIMIZE_H
#define PL_MESH_REFINE_OPTIMIZE_H

#include "mesh/geometry.h"

/* For the vertex cache, and then so that what faces outward is drawn first. */
bool pl_optimize_triangles(pl_load *load, pl_geometry *geometry);

/* Stores the vertices in the order in which they are fetched. */
bool pl_optimize_vertices(pl_load *load, pl_geometry *geometry);

/* Orders each level of detail for the vertex cache. */
bool pl_optimize_lods(pl_load *load, pl_geometry *geometry);

#endif
