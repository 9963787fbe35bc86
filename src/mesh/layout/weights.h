/* Fits a vertex's joints and weights to a caller's layout. */
#ifndef PL_MESH_LAYOUT_WEIGHTS_H
#define PL_MESH_LAYOUT_WEIGHTS_H

#include "base/ranges.h"
#include "mesh/geometry.h"

/* What a layout can hold of them. */
typedef struct pl_weight_room {
    uint32_t count; /* of influences; 0 unless it has both joints and weights */
    uint32_t steps; /* the integer that stands for 1 in its coarsest weights; 0 for floats */
} pl_weight_room;

pl_weight_room pl_weight_room_of(const plinth_options *options);

/* How many of the geometry's vertices have more influences than that. */
uint64_t pl_count_overfull_vertices(const pl_geometry *geometry, pl_weight_room room);

/* Whether fitting may change any of its values. */
bool pl_needs_fitting(const pl_geometry *geometry, pl_weight_room room);

/* Rounds weights that add up to 1 to multiples of 1 / steps that do too. */
void pl_round_weights(double *weights, size_t count, uint32_t steps);

/* Writes one set of the joints or weights of a vertex: the heaviest that there is room for, which
 * add up to 1 once they are stored. */
void pl_fit_influences(const pl_geometry *geometry, size_t vertex, pl_weight_room room,
                       const plinth_attribute *attribute, float out[4]);

#endif
