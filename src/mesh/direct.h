/* Spots the sources that need no welding, such as scans: one part, which uses every position and
 * has no other indices than theirs. */
#ifndef PL_MESH_DIRECT_H
#define PL_MESH_DIRECT_H

#include "mesh/slices.h"

/* Marks the slices of such parts as direct, and shares the positions out among them. */
bool pl_find_direct_parts(pl_load *load, pl_slices *slices);

#endif
