/* Steps that take from a geometry what is of no use to its caller. */
#ifndef PL_MESH_REFINE_PRUNE_H
#define PL_MESH_REFINE_PRUNE_H

#include "mesh/geometry.h"

/* Drops the triangles and lines that have two corners in one place. If all have, one stays. */
bool pl_drop_collapsed(pl_load *load, pl_geometry *geometry);

/* Drops the channels that the layout has no place for, and welds the vertices that only they told
 * apart. */
bool pl_drop_unwanted_channels(pl_load *load, pl_geometry *geometry);

#endif
