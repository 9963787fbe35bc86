/* Levels of detail, as MSFT_lod. Each is a mesh with the same vertex accessors and other indices,
 * and a node that stands in for the full one. Both follow all the others in their lists. */
#ifndef PL_WRITE_GLTF_LEVELS_H
#define PL_WRITE_GLTF_LEVELS_H

#include "write/gltf/metadata.h"

typedef struct pl_mesh_levels {
    size_t count; /* the most that any of its parts has, if a node places it */
    size_t first; /* the index of the first one's mesh */
    /* For the mesh and for each level: the least share of the screen that it should be drawn at. */
    float *coverages;
} pl_mesh_levels;

/* Sets writer->levels. */
bool pl_plan_levels(pl_writer *writer);

/* As pl_end_with_text, for a node whose mesh has levels. Their nodes are numbered from `first`. */
void pl_end_with_levels(pl_object *node, const plinth_mesh *mesh, size_t first,
                        const char *extensions, const char *extras);

#endif
