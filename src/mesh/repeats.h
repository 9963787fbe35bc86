/* The mesh steps weld corners by their indices, but many exporters list a value again for each
 * corner that has it. This makes equal values one, in the channels that have indices. */
#ifndef PL_MESH_REPEATS_H
#define PL_MESH_REPEATS_H

#include "mesh/source.h"

/* It leaves the positions as they are listed. */
bool pl_merge_repeats(pl_load *load, pl_source *source);

/* Unless `keeps_positions`, the sources must have no joints or deltas. */
bool pl_merge_repeats_in_all(pl_load *load, pl_source *const *sources, size_t count,
                             bool keeps_positions);

#endif
