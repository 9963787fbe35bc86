/* A gprim's points and faces, in the form of a mesh whatever its kind. */
#ifndef PL_FORMATS_USD_SCHEMAS_GEOMETRY_OUTLINE_H
#define PL_FORMATS_USD_SCHEMAS_GEOMETRY_OUTLINE_H

#include "formats/usd/schemas/geometry/gprim.h"

typedef struct pl_usd_outline {
    plinth_topology topology;
    pl_usd_array points;  /* finite */
    pl_usd_array sizes;   /* how many corners each face or polyline has */
    pl_usd_array indices; /* each corner's point */
    uint32_t common_size; /* of all faces, or 0 if they differ */

    /* For points that are not the file's: each one's item in a vertex primvar and in a varying one,
     * and how many such items there are. */
    uint32_t *items[2];
    uint32_t item_counts[2];
} pl_usd_outline;

/* Given the file's points and counts. */
bool pl_usd_outline_curves(pl_usd *usd, const pl_usd_prim *prim, pl_usd_outline *outline);

/* It also gives the source normals and uvs. */
bool pl_usd_outline_shape(pl_usd *usd, const pl_usd_prim *prim, pl_usd_outline *outline,
                          pl_source *source);

#endif
