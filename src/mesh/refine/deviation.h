/* Estimates how far a level of detail strays from its part. */
#ifndef PL_MESH_REFINE_DEVIATION_H
#define PL_MESH_REFINE_DEVIATION_H

#include "mesh/geometry.h"

/* The greatest distance from a sample of the geometry's vertices to the level's triangles. */
float pl_measure_deviation(const pl_geometry *geometry, pl_lod level);

#endif
