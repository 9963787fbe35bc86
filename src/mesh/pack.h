/* Gathers welded vertices as interleaved floats. */
#ifndef PL_MESH_PACK_H
#define PL_MESH_PACK_H

#include "mesh/slices.h"

/* Writes the slice's vertices, unless `out` is NULL, and measures their bounds. */
void pl_pack_vertices(pl_slice *slice, float *out);

/* Writes the first `count` values of some channels as vertices, and returns their bounds. */
plinth_bounds pl_interleave(const pl_channel *sources, uint32_t channels, uint32_t count,
                            float *out);

#endif
