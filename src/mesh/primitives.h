/* Welds a slice's corners and writes its triangles, lines or points. */
#ifndef PL_MESH_PRIMITIVES_H
#define PL_MESH_PRIMITIVES_H

#include "mesh/slices.h"
#include "mesh/triangulate/triangulate.h"

/* What one thread reuses from slice to slice. Zero is ready to use. */
typedef struct pl_primitive_scratch {
    pl_triangulator triangulator;
    PL_ARRAY(uint32_t) vertices;
} pl_primitive_scratch;

uint64_t pl_count_indices(const pl_slice *slice);

/* Fills in the slice's indices. `welder` has been begun for it, or is NULL if it is direct. */
bool pl_write_primitives(pl_load *load, const pl_slice *slice, pl_welder *welder,
                         pl_primitive_scratch *scratch);

#endif
