/* Makes one outline of a polygon and its holes, which the mesh steps then cut as any other. */
#ifndef PL_MESH_HOLES_H
#define PL_MESH_HOLES_H

#include "base/load.h"
#include "mesh/face.h"

/* `all` has the corners of each ring in turn: the outer one, and then the holes. Each has at least
 * three. Writes the corners of the outline, which goes into each hole and back along one line, and
 * so has up to two more for each. Returns how many there are, or 0 if the load failed. */
uint32_t pl_join_holes(pl_load *load, pl_face all, const uint32_t *ring_sizes, uint32_t ring_count,
                       uint32_t *outline);

#endif
