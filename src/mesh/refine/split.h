/* Cuts a geometry into submeshes that 16-bit indices can address. */
#ifndef PL_MESH_REFINE_SPLIT_H
#define PL_MESH_REFINE_SPLIT_H

#include "mesh/geometry.h"

/* One short of what fits, because 65,535 is the index that restarts a strip. */
#define PL_MOST_SUBMESH_VERTICES 65535U

/* Leaves the first submesh in `geometry` and the others behind its next_submesh. Within a submesh,
 * the primitives keep their order. */
bool pl_split_geometry(pl_load *load, pl_geometry *geometry);

#endif
