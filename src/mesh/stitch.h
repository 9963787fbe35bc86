/* Joins the slices of a part that were welded separately. A vertex belongs to the first slice in
 * which it occurs, so the vertices end up in the order that one weld would have given. */
#ifndef PL_MESH_STITCH_H
#define PL_MESH_STITCH_H

#include "mesh/slices.h"

typedef struct pl_seam {
    pl_welder welder; /* the slice's own */
    uint32_t welded_count;
    /* For each welded vertex: the slice that it belongs to, and its number there. That is the
     * welded number in another slice, and the number among those that belong to it in this one.
     * Stitching then makes the former relative to this slice's first vertex too. */
    uint8_t *owners;
    uint32_t *numbers;
} pl_seam;

/* Once all the part's slices are welded: finds the owners, and sets the slice's vertex_count. */
bool pl_find_owners(pl_load *load, pl_slice *slice);

/* Once each has its first_vertex: renumbers the slice's indices, and drops the vertices that belong
 * to others from its keys. */
void pl_stitch(pl_slice *slice);

#endif
