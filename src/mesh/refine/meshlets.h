/* Groups a geometry's triangles into meshlets. */
#ifndef PL_MESH_REFINE_MESHLETS_H
#define PL_MESH_REFINE_MESHLETS_H

#include "mesh/geometry.h"

/* If the options ask for them. The geometry must have its final positions and winding. */
bool pl_make_meshlets(pl_load *load, pl_geometry *geometry);

#endif
