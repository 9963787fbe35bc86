/* Positions are smoothed a window at a time, so that all that is known of their faces stays in the
 * cache from one pass to the next. */
#ifndef PL_MESH_NORMALS_WINDOW_H
#define PL_MESH_NORMALS_WINDOW_H

#include "mesh/normals/clusters.h"

/* Each position of a window has a slot in its arrays. Corners at other positions get one of these
 * slots after them, which spares every loop a branch. With only one, each sum would wait for the
 * last. */
#define PL_SPARE_SLOTS 16

/* A span that reaches into the window. */
typedef struct pl_window_span {
    const pl_face_span *span;
    float *normals, *angles; /* see pl_measure_faces */
    uint32_t *slots;         /* for each corner */
    bool is_cached;          /* else it shares those three with others */
} pl_window_span;

/* One thread's memory, which serves one window after another. */
typedef struct pl_window {
    const pl_normals_job *job;
    uint32_t first, count; /* of positions */
    PL_ARRAY(pl_window_span) spans;
    PL_ARRAY(float) measures;

    /* For each slot. */
    float *sums; /* x, y, z and a 0; at the end of averaging, of unit length */
    uint8_t *in_doubt;
    uint32_t *tallies; /* scratch */

    /* For splitting. */
    PL_ARRAY(uint32_t) doubtful;
    PL_ARRAY(pl_fan_corner) corners;
    PL_ARRAY(uint32_t) fan_scratch;
    PL_ARRAY(pl_cluster) clusters;
    PL_ARRAY(pl_extra_normal) extras;
    PL_ARRAY(pl_moved_corner) moved;
    char padding[64]; /* keeps it off its neighbours' cache lines */
} pl_window;

/* Fills in a span's `slots`, and with the second also its normals and angles. */
void pl_find_slots(const pl_window *window, const pl_window_span *in);
void pl_measure_span(const pl_window *window, const pl_window_span *in);

/* Gives each position the mean of its faces' normals, and marks those that may need more than one
 * as in doubt. */
bool pl_average_normals(pl_window *window);

/* Gives each position in doubt a normal for each set of its faces that are smooth together. */
bool pl_split_normals(pl_window *window, pl_splits *splits);

#endif
