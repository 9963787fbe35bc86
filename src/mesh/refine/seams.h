/* Closes a geometry's seams for the simplifier, and opens them again in its result. */
#ifndef PL_MESH_REFINE_SEAMS_H
#define PL_MESH_REFINE_SEAMS_H

#include "mesh/geometry.h"

/* Vertices that agree in some channels, joined into one. */
typedef struct pl_joined {
    uint32_t vertex_count, index_count;
    float *positions;
    uint32_t *indices;
    uint32_t *first; /* for each joined vertex, one of the geometry's that it stands for */
    uint32_t *next;  /* for each of the geometry's vertices another of the same, or PL_NONE */
} pl_joined;

/* Joins the vertices that `level` uses, if they are equal in `channels`. */
bool pl_close_seams(pl_load *load, const pl_geometry *geometry, pl_lod level, uint32_t channels,
                    pl_joined *joined);

/* Turns indices of joined vertices into those of the geometry's that suit each triangle best. */
void pl_open_seams(const pl_geometry *geometry, const pl_joined *joined, pl_lod level);

void pl_release_joined(pl_load *load, pl_joined *joined);

#endif
