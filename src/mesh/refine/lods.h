/* Makes a geometry's chain of levels of detail. */
#ifndef PL_MESH_REFINE_LODS_H
#define PL_MESH_REFINE_LODS_H

#include "mesh/refine/simplify.h"

/* Whether a level saves enough over the one before to be worth its memory. */
static inline bool pl_saves_enough(uint64_t index_count, uint64_t before) {
    return 5 * index_count <= 4 * before;
}

/* Unless it has levels, adds up to options.lod_count, each with about half the triangles of the
 * last, and stops where a level would save little. */
bool pl_make_lods(pl_load *load, pl_geometry *geometry, pl_borders borders);

#endif
