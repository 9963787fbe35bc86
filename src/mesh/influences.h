/* Keeps the joints that move each vertex most, from any number, as sets of four. */
#ifndef PL_MESH_INFLUENCES_H
#define PL_MESH_INFLUENCES_H

#include "base/diagnostics.h"
#include "mesh/source.h"

#define PL_MOST_JOINTS 65536

/* Joints and weights while they are read. A further set is made when a vertex first needs it. */
typedef struct pl_influences {
    pl_load *load;
    pl_channel *sets; /* the joints and then the weights of each; unused ones have no values */
    uint32_t most;    /* for one vertex */
} pl_influences;

/* `channels` are a source's, or as many zeroed ones. */
bool pl_begin_influences(pl_load *load, pl_channel *channels, uint32_t vertex_count,
                         pl_influences *influences);

/* For channels that have been filled already. */
pl_influences pl_resume_influences(pl_load *load, pl_channel *channels);

/* A vertex's influences stay sorted, heaviest first. Returns whether one was dropped for want of
 * room. It may fail the load, which the caller need only check at the end. */
bool pl_add_influence(const pl_influences *influences, size_t vertex, uint32_t joint, float weight);

/* Makes the weights add up to 1. False if there are none: the vertex then follows `fallback`. */
bool pl_finish_influences(const pl_influences *influences, size_t vertex, uint32_t fallback);

/* Does nothing for a count of 0. */
bool pl_warn_of_dropped_influences(pl_load *load, pl_place place, uint64_t count);

#endif
