/* Fills regions with triangles as a sweep from left to right meets their corners. A region is the
 * space between two neighbouring edges on the sweep line. Zero is a region outside the face, for
 * which every operation does nothing. */
#ifndef PL_MESH_TRIANGULATE_REGIONS_H
#define PL_MESH_TRIANGULATE_REGIONS_H

#include "mesh/triangulate/outline.h"

typedef enum pl_side {
    PL_LOWER,
    PL_UPPER
} pl_side;

typedef struct pl_chain_link {
    uint32_t corner;
    uint32_t older; /* or 0 */
} pl_chain_link;

/* The corners that still wait for triangles: a stack that runs along one side of a region. */
typedef struct pl_chain {
    uint32_t newest; /* a link, or 0 if there is no chain */
    pl_side side;
} pl_chain;

typedef struct pl_region {
    pl_chain chain;
    pl_chain upper_chain; /* only from when two regions merge until their next corner */
} pl_region;

typedef struct pl_filler {
    const pl_point *points;
    pl_chain_link *links; /* from 1; opening a region takes one, extending one, splitting three */
    size_t link_count;
    uint32_t *triangles;
    size_t triangle_count; /* goes on counting past the capacity */
    size_t triangle_capacity;
} pl_filler;

static inline bool pl_region_is_inside(pl_region region) {
    return region.chain.newest != 0;
}

void pl_add_triangle(pl_filler *filler, uint32_t a, uint32_t b, uint32_t c);

pl_region pl_open_region(pl_filler *filler, uint32_t corner);
void pl_extend_region(pl_filler *filler, pl_region *region, uint32_t corner, pl_side side);
void pl_close_region(pl_filler *filler, pl_region region, uint32_t corner);

/* For a corner in the midst of a region, which keeps what is below it. Returns what is above. */
pl_region pl_split_region(pl_filler *filler, pl_region *region, uint32_t corner);

/* For two regions that have both just been extended to the same point. */
static inline pl_region pl_merge_regions(pl_region lower, pl_region upper) {
    return (pl_region){lower.chain, upper.chain};
}

#endif
