/* Picks the four joints that move a vertex most, from any number. */
#ifndef PL_MESH_INFLUENCES_H
#define PL_MESH_INFLUENCES_H

#include "base/diagnostics.h"

#define PL_MOST_JOINTS 65536

/* `joints` and `weights` are a vertex's values in those channels, and start as zeros. They stay
 * sorted, heaviest first. Returns whether an influence was dropped to make room. */
bool pl_add_influence(float joints[4], float weights[4], uint32_t joint, float weight);

/* Makes the weights add up to 1. False if there are none: the vertex then follows `fallback`. */
bool pl_finish_influences(float joints[4], float weights[4], uint32_t fallback);

/* Does nothing for a count of 0. */
bool pl_warn_of_dropped_influences(pl_load *load, pl_place place, uint64_t count);

#endif
