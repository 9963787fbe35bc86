/* Geometries as nodes place them. */
#ifndef PL_SCENE_BAKE_H
#define PL_SCENE_BAKE_H

#include "mesh/geometry.h"

/* The geometries of each mesh, in order, as lists that end in PL_NONE. */
typedef struct pl_mesh_index {
    uint32_t *first; /* for each mesh */
    uint32_t *next;  /* for each geometry */
} pl_mesh_index;

bool pl_index_by_mesh(pl_load *load, const pl_geometries *geometries, size_t mesh_count,
                      pl_mesh_index *index);

/* Leaves the geometry looking as it did under the matrix, so a mirrored one is wound anew. False if
 * a position is then too large for a float. */
bool pl_bake_transform(pl_geometry *geometry, const float matrix[16]);

#endif
