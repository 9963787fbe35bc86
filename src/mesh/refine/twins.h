/* Finds the vertices that are the same in some of their channels. */
#ifndef PL_MESH_REFINE_TWINS_H
#define PL_MESH_REFINE_TWINS_H

#include "mesh/geometry.h"

/* A block with, for each vertex, the first one that equals it in those of `channels` that the
 * geometry has. */
uint32_t *pl_find_twins(pl_load *load, const pl_geometry *geometry, uint32_t channels);

/* A block of PL_NONE for a hash table of `count` numbers. Its size less one is put in `mask`. */
uint32_t *pl_allocate_slots(pl_load *load, size_t count, size_t *mask);

#endif
