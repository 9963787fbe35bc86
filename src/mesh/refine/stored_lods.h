/* The levels of detail that a file stores, on their way through the refining steps. */
#ifndef PL_MESH_REFINE_STORED_LODS_H
#define PL_MESH_REFINE_STORED_LODS_H

#include "mesh/geometry.h"

/* Gives a geometry that has just been welded the levels of its part, or else of its source. */
bool pl_take_stored_lods(pl_load *load, const plinth_part *welded, pl_geometry *geometry);

/* Once it has all its normals and tangents: picks among the copies that making those has left of a
 * vertex, and measures the errors that the file doesn't state. */
bool pl_settle_stored_lods(pl_load *load, pl_geometry *geometry);

/* Warns if a step had to drop levels, and none were made in their place. For one thread. */
bool pl_review_stored_lods(pl_load *load, const pl_geometries *geometries);

#endif
