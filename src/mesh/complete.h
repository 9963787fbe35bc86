/* Decides which attributes each part's vertices have, and completes them. */
#ifndef PL_MESH_COMPLETE_H
#define PL_MESH_COMPLETE_H

#include "mesh/source.h"

/* Joins positions and drops channels as the options ask, sets each part's `channels`, and makes the
 * normals that are wanted. Afterwards every corner of a part has a value in each of that part's
 * channels. */
bool pl_complete_channels(pl_load *load, pl_source *source);

/* Whether that would leave a part as it is, if all its vertices have just these channels. */
bool pl_is_complete(const plinth_options *options, uint32_t channels, plinth_topology topology);

#endif
