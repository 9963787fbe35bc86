/* Divides the parts of all sources into slices, the units of work for welding and packing.
 *
 * A part is one slice, unless it is so large that it would leave threads idle. Then its slices are
 * welded separately and stitched together, with the same result as if it had been welded whole. */
#ifndef PL_MESH_SLICES_H
#define PL_MESH_SLICES_H

#include "mesh/weld.h"

/* Stitching compares each slice with all before it in its part, so there must be few. */
#define PL_MOST_SLICES_PER_PART 8

typedef struct pl_slice {
    pl_source *source;
    const pl_source_part *part;
    const pl_run *runs;
    uint32_t run_count;
    uint32_t corner_count;
    uint8_t place_in_part, slices_in_part;
    /* The source's positions are this part's vertices as they stand, so it needs no welding. */
    bool is_direct;

    uint32_t output;   /* see outputs.h */
    uint32_t *indices; /* its share of the index buffer, which may be its own corners */
    uint32_t index_count;
    uint32_t spent_channels; /* those whose indices are of no use once it has written its own */

    /* The vertices that first occur in this slice, and their place among the part's. */
    uint32_t *keys, *key_block;
    uint32_t keyed; /* see weld.h */
    uint32_t vertex_count, first_vertex;
    plinth_bounds bounds;

    struct pl_seam *seam; /* if it has to be stitched */
} pl_slice;

typedef struct pl_slices {
    PL_ARRAY(pl_slice) list;
    PL_ARRAY(size_t) task_ends; /* slices are handed to threads in groups, since most are small */
    uint64_t corner_count;
    uint32_t worker_count;
} pl_slices;

/* The slices of a part follow each other, and the parts are in the sources' order. Interleaved
 * sources have none. */
bool pl_make_slices(pl_load *load, pl_source *const *sources, size_t source_count,
                    pl_slices *slices);

typedef bool pl_slice_fn(void *context, pl_slice *slice, uint32_t worker);

/* Visits every slice, in parallel. */
bool pl_for_each_slice(pl_load *load, pl_slices *slices, pl_slice_fn *visit, void *context);

#endif
