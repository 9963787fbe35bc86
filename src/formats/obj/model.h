/* An OBJ file while it is read.
 *
 * Each chunk is parsed by whichever thread is free (chunk.h). Chunks are then placed in turn, which
 * is brief: each learns how many vertices and corners came before it, and its names and faults are
 * dealt with in file order. After that, the thread that parsed it stores its numbers straight into
 * the arrays that the mesh steps use. */
#ifndef PL_FORMATS_OBJ_MODEL_H
#define PL_FORMATS_OBJ_MODEL_H

#include "formats/obj/colors.h"
#include "formats/obj/groups.h"

/* Positions, normals and uvs are each numbered on their own, and each is a channel. */
#define PL_OBJ_LIST_COUNT 3
_Static_assert((int)PL_OBJ_POSITIONS == PL_POSITIONS && (int)PL_OBJ_NORMALS == PL_NORMALS &&
                   (int)PL_OBJ_UVS == PL_UVS,
               "a kind of vertex row is used as a channel");

/* How much of the file lies before some point. */
typedef struct pl_obj_counts {
    uint64_t lines;
    uint32_t values[PL_OBJ_LIST_COUNT];
    uint32_t corners;
} pl_obj_counts;

typedef struct pl_obj_bad_position {
    uint32_t index;
    uint64_t line;
    const char *word; /* empty if there were too few */
} pl_obj_bad_position;

/* Positions that are listed together: the points of one part, should the file have no elements. */
typedef struct pl_obj_cloud {
    pl_obj_destination destination;
    uint32_t count;
} pl_obj_cloud;

/* What storing notices, for the repairs afterwards. */
typedef struct pl_obj_findings {
    uint32_t index_ends[PL_OBJ_LIST_COUNT]; /* the highest index used, plus one */
    bool has_unusable_normals;
    float brightest_color;
} pl_obj_findings;

typedef struct pl_obj_model {
    pl_load *load;
    const pl_file *file;
    pl_source *source;
    size_t chunk_count;
    pl_obj_counts *counts_before; /* each chunk, and the end */

    /* Only the chunk whose turn it is touches these. */
    pl_obj_groups groups;
    pl_obj_colors colors;
    size_t value_capacity[PL_CHANNEL_COUNT], index_capacity[PL_OBJ_LIST_COUNT];
    pl_ranges indexed[PL_OBJ_LIST_COUNT]; /* the corners that have such an index */
    PL_ARRAY(pl_obj_bad_position) bad_positions;
    PL_ARRAY(pl_obj_cloud) clouds;
    bool has_free_form, has_unknown, has_gaps;

    pl_lock moving;      /* for the source's channels */
    atomic_uint storing; /* how many chunks are being stored; the arrays can't move meanwhile */
} pl_obj_model;

/* place.c: only in the chunk's turn. Sets counts_before[index + 1]. */
bool pl_obj_place_chunk(pl_obj_model *model, const pl_obj_chunk *chunk, size_t index);

/* store.c: `arrays` is the source's channels up to its colours, from after the chunk's turn. */
void pl_obj_store_chunk(const pl_channel *arrays, const pl_obj_chunk *chunk, pl_obj_counts before,
                        pl_obj_findings *findings);

/* repair.c: once all is stored. Fails on bad positions and indices to them, and mends the rest. */
bool pl_obj_repair(pl_obj_model *model, const pl_obj_findings *findings);

#endif
