/* Decides where positions that lie close together move to. */
#ifndef PL_MESH_NEARBY_H
#define PL_MESH_NEARBY_H

#include "mesh/source.h"

/* Sets `targets` to a new block that has, for each position, the one that takes its place; or to
 * NULL if all stay. No two positions may be equal, and `distance` is above 0. */
bool pl_find_nearby(pl_load *load, const pl_source *source, float distance, uint32_t **targets);

#endif
