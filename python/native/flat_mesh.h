/* A whole scene as one mesh in world space, with the file's own positions and faces in its order.
 * flat_plan.c works out where everything goes, and flat_arrays.c fills arrays that Python made.
 *
 * A vertex here is one of the file's positions. The scene's own vertices, which are split wherever
 * a normal or a uv differs, are the drawn vertices. They are numbered through all the draws. */
#ifndef PL_PYTHON_FLAT_MESH_H
#define PL_PYTHON_FLAT_MESH_H

#include "scene/file_order.h"

/* A range of the vertices: one of the file's lists, in one place. */
typedef struct flat_block {
    const pl_position_list *list;
    const plinth_draw *first_draw; /* whose matrix places it */
    uint32_t *kept;                /* which of the list's it has, ascending; NULL for all */
    size_t first_vertex, vertex_count;
} flat_block;

typedef struct flat_draw {
    const plinth_draw *draw;
    const pl_part_order *order;
    size_t instance; /* among its node's */
    size_t block;
    size_t first_drawn;
    bool is_mirrored;
} flat_draw;

/* A range of the faces: some triangles of one draw. */
typedef struct flat_run {
    const flat_draw *of;
    size_t rank;
    uint32_t first_triangle, triangle_count;
} flat_run;

typedef struct flat_mesh {
    size_t vertex_count, face_count, drawn_count;
    const plinth_pose *pose;
    flat_draw *draws;
    flat_block *blocks;
    flat_run *runs; /* in the faces' order */
    size_t draw_count, block_count, run_count;
    size_t most_deformed; /* the vertices of the largest draw that is skinned or morphed */
    pl_result_memory memory;
} flat_mesh;

/* For qsort and bsearch, of uint32_t. */
static inline int compare_numbers(const void *first, const void *second) {
    return PL_COMPARE(*(const uint32_t *)first, *(const uint32_t *)second);
}

#endif
