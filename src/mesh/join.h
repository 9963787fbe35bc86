/* Gives one index to positions that a source lists more than once. */
#ifndef PL_MESH_JOIN_H
#define PL_MESH_JOIN_H

#include "mesh/source.h"

/* Joins equal positions, and then those of one mesh that lie within `distance`; none moves farther
 * than that. Every corner keeps its values in the other channels.
 *
 * The positions may come without indices, one for each corner, as in a triangle soup. They have
 * indices afterwards. A task must not call this. */
bool pl_join_positions(pl_load *load, pl_source *source, float distance);

#endif
