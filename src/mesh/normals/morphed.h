/* A file with no normals has none for its morph targets either. Those that plinth made would keep
 * their directions while the faces turn, so each target gets deltas that make them follow. */
#ifndef PL_MESH_NORMALS_MORPHED_H
#define PL_MESH_NORMALS_MORPHED_H

#include "base/math/vector.h"
#include "mesh/geometry.h"

static inline bool pl_has_made_normals(const pl_geometry *geometry) {
    return geometry->made_normals != PL_MADE_NONE && geometry->topology == PLINTH_TRIANGLES &&
           pl_values_of(geometry, PL_NORMALS);
}

/* Flat triangles that lie in one plane share vertices, but a target may fold them. This gives each
 * its own, if the geometry has flat normals that plinth made, and morph targets. */
bool pl_part_morphing_facets(pl_load *load, pl_geometry *geometry);

/* Zero, with `geometry` set, is ready to use. */
typedef struct pl_normal_turner {
    const pl_geometry *geometry;
    uint32_t *fans; /* for each vertex: those with one position and one normal have one number */
    pl_vector *resting, *morphed; /* for each fan, the sum of its triangles' normals */
    float *deltas;
} pl_normal_turner;

/* What a target adds to each vertex's normal, given what it adds to the source's positions. It
 * lasts until the next call. NULL if it turns none, or if the load failed. */
const float *pl_turn_normals(pl_load *load, pl_normal_turner *turner, const float *position_deltas);

void pl_release_turner(pl_load *load, pl_normal_turner *turner);

#endif
