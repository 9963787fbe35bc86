/* Morph targets. Each vertex of a source that has them carries the index of its position through
 * all the mesh steps, in the channel PL_ORIGINS, and finds its deltas by that at the end. */
#ifndef PL_MESH_MORPHS_H
#define PL_MESH_MORPHS_H

#include "mesh/geometry.h"
#include "mesh/source.h"

/* Once the source has its positions: gives it `count` targets with no deltas, for the reader to
 * fill in. Every mesh with a part in this source must have that morph_count. */
bool pl_add_morphs(pl_load *load, pl_source *source, uint32_t count);

/* Once the geometry is packed: gives its part the morphs. */
bool pl_gather_morphs(pl_load *load, const pl_geometry *geometry);

#endif
