/* Writes a range of a geometry's vertices in the layout of its part's buffers. */
#ifndef PL_MESH_LAYOUT_VERTICES_H
#define PL_MESH_LAYOUT_VERTICES_H

#include "base/ranges.h"
#include "mesh/geometry.h"

/* The range counts the part's vertices, which are the geometry's corners if the buffers have no
 * indices. Adds to `clamped`, for each attribute, the components that were out of its range.
 * Returns the bounds of the positions before they were rounded. */
plinth_bounds pl_write_vertices(const pl_load *load, const pl_geometry *geometry, pl_range range,
                                _Atomic uint64_t *clamped);

#endif
