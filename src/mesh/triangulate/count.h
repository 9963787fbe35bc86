/* Fits a face's triangles to the n - 2 that its n corners must give. */
#ifndef PL_MESH_TRIANGULATE_COUNT_H
#define PL_MESH_TRIANGULATE_COUNT_H

#include "mesh/triangulate/regions.h"

/* Turns the filler's triangles into exactly size - 2 that use every corner. False if it can't.
 * `scratch` has room for size + 2 * triangle_capacity items. */
bool pl_fit_triangle_count(pl_filler *filler, uint32_t size, uint32_t *scratch,
                           uint32_t *triangles);

#endif
