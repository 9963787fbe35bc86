/* A vertex's origin is the position, of those that the readers listed, that it was made from. Where
 * anything goes by those positions (morph targets, custom attributes, source indices), each vertex
 * carries its origin through all the mesh steps in the channel PL_ORIGINS, and looks the rest up at
 * the end. Origins count from 1 over all of a load's sources, so merging keeps them apart. */
#ifndef PL_MESH_ORIGINS_H
#define PL_MESH_ORIGINS_H

#include "mesh/geometry.h"

/* An origin is stored as two floats that each hold this many bits exactly. */
#define PL_ORIGIN_HALF_BITS 24

/* The sources that have origins. Zero is ready to use. */
typedef struct pl_origins {
    PL_ARRAY(const pl_source *) sources;
    uint64_t count;
} pl_origins;

static inline uint64_t pl_origin_at(const float origin[2]) {
    return (uint64_t)(int32_t)origin[0] << PL_ORIGIN_HALF_BITS | (uint64_t)(int32_t)origin[1];
}

/* Gives a source that the reader has finished its origins, if it needs them. */
bool pl_add_origins(pl_load *load, pl_origins *all, pl_source *source);

/* The source that has this origin; NULL for 0, which vertices with none get from merging. */
const pl_source *pl_source_of(const pl_origins *all, uint64_t origin);

/* Once the geometry is packed: gives its part the source indices, if the options ask for them. */
bool pl_gather_source_indices(pl_load *load, const pl_geometry *geometry);

#endif
