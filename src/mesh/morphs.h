/* Morph targets. Each vertex of a source that has them carries the index of its position through
 * all the mesh steps, in the channel PL_ORIGINS, and finds its deltas by that at the end. */
#ifndef PL_MESH_MORPHS_H
#define PL_MESH_MORPHS_H

#include "mesh/geometry.h"
#include "mesh/source.h"

/* An origin is two floats that each hold 16 bits exactly. */
#define PL_ORIGIN_HALF_BITS 16

static inline const float *pl_delta_at(const float *deltas, const float origin[2]) {
    return deltas + 3 * ((size_t)origin[0] << PL_ORIGIN_HALF_BITS | (size_t)origin[1]);
}

/* Once the source has its positions: gives it `count` targets with no deltas, for the reader to
 * fill in. Every mesh with a part in this source must have that morph_count. */
bool pl_add_morphs(pl_load *load, pl_source *source, uint32_t count);

/* Once the geometry is packed: gives its part the morphs. */
bool pl_gather_morphs(pl_load *load, const pl_geometry *geometry);

#endif
