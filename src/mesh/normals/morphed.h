/* A file with no normals has none for its morph targets either. Those that plinth made would keep
 * their directions while the faces turn, so each target gets deltas that make them follow. */
#ifndef PL_MESH_NORMALS_MORPHED_H
#define PL_MESH_NORMALS_MORPHED_H

#include "base/math/vector.h"
#include "mesh/geometry.h"

static inline bool pl_has_made_normals(const pl_geometry *geometry) {
    return geometry->source && geometry->source->made_normals != PL_MADE_NONE &&
           geometry->topology == PLINTH_TRIANGLES && pl_values_of(geometry, PL_NORMALS);
}

/* Flat triangles that lie in one plane share vertices, but a target may fold them. This gives each
 * its own, if the geometry has flat normals that plinth made, and morph targets. */
bool pl_unweld_morphing_facets(pl_load *load, pl_geometry *geometry);

/* A fan is the vertices that have one origin and one normal, and the triangles around them. It goes
 * by its first vertex, its leader. Zero, with `geometry` set, is ready to use. */
typedef struct pl_normal_turner {
    const pl_geometry *geometry;
    uint32_t *leaders;                      /* for each vertex; NULL if each stands alone */
    uint32_t *first_corners, *next_corners; /* chain each leader's corners, up to PL_NONE */
    pl_vector *resting, *morphed;           /* each triangle's normal, as long as twice its area */
    uint64_t *moved_triangles, *reached_vertices; /* a bit for each */
    /* For each vertex: first what the target adds to its position, and then to its normal. */
    float *deltas;
    uint32_t *turned; /* the vertices whose normals turn, ascending */
    uint32_t turned_count;
} pl_normal_turner;

/* Finds what a target adds to the normals, given what it adds to the positions, in a time that
 * follows how many it moves. Returns how many turn, or 0 if the load failed. `turned` and their
 * `deltas` last until the next call. */
uint32_t pl_turn_normals(pl_load *load, pl_normal_turner *turner, const plinth_deltas *positions);

void pl_release_turner(pl_load *load, pl_normal_turner *turner);

#endif
