/* Finds each triangle's neighbours, for geometry shaders. */
#ifndef PL_MESH_REFINE_ADJACENCY_H
#define PL_MESH_REFINE_ADJACENCY_H

#include "mesh/geometry.h"

/* Puts after each corner the far vertex of the first triangle that runs along the same edge in the
 * other direction, going by positions. Where there is none, it puts the triangle's own third
 * vertex. Lines and points get no adjacency. */
bool pl_find_adjacency(pl_load *load, pl_geometry *geometry);

#endif
