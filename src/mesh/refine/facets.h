/* Makes a geometry flat again after its triangles have changed. */
#ifndef PL_MESH_REFINE_FACETS_H
#define PL_MESH_REFINE_FACETS_H

#include "mesh/geometry.h"

/* Gives every corner its triangle's normal, and a tangent at right angles to that. The geometry
 * must be triangles with normals. Some vertices are left unused, for the caller to drop. */
bool pl_flatten_triangles(pl_load *load, pl_geometry *geometry);

#endif
