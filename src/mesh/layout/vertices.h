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

/* Which of the options' layout is the position. There must be a layout. */
size_t pl_place_of_positions(const plinth_options *options);

/* Replaces positions, of three floats each, with what a GPU reads back from the layout. Returns the
 * first coordinate that the layout can't hold, which becomes 0, or 0 if there is none. */
float pl_round_positions(const pl_load *load, float *positions, size_t count);

#endif
