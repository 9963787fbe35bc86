/* Makes a geometry's chain of levels of detail. */
#ifndef PL_MESH_REFINE_LODS_H
#define PL_MESH_REFINE_LODS_H

#include "mesh/refine/simplify.h"

/* Adds up to options.lod_count levels, each with about half the triangles of the last, and stops
 * where a level would save little. */
bool pl_make_lods(pl_load *load, pl_geometry *geometry, pl_borders borders);

#endif
