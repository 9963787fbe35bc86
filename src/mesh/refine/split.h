/* Cuts a geometry into pieces that 16-bit indices can address. */
#ifndef PL_MESH_REFINE_SPLIT_H
#define PL_MESH_REFINE_SPLIT_H

#include "mesh/geometry.h"

/* One short of what fits, because 65,535 is the index that restarts a strip. */
#define PL_MOST_PIECE_VERTICES 65535U

/* Leaves the first piece in `geometry` and the others behind its next_piece. Within a piece, the
 * primitives keep their order. */
bool pl_split_geometry(pl_load *load, pl_geometry *geometry);

#endif
