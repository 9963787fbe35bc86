/* A meshlet's bounding sphere and normal cone. */
#ifndef PL_MESH_REFINE_MESHLET_BOUNDS_H
#define PL_MESH_REFINE_MESHLET_BOUNDS_H

#include "mesh/refine/meshopt.h"

/* Given the meshlet's `center` and `cone_axis` as pl_meshopt_find_middles has them, sets all its
 * bounds. The cluster's width is 3. If it `is_reversed`, the front of a triangle a, b, c faces
 * against cross(b - a, c - a). */
void pl_fit_meshlet_bounds(pl_surface cluster, bool is_reversed, plinth_meshlet *meshlet);

#endif
