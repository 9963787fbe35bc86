/* What the steps of making normals share. normals.c gives the method. */
#ifndef PL_MESH_NORMALS_JOB_H
#define PL_MESH_NORMALS_JOB_H

#include "mesh/normals/faces.h"
#include "mesh/source.h"

/* A few faces of a run: at most PL_MOST_MEASURED_FACES. */
typedef struct pl_face_span {
    uint32_t first_corner, face_count, face_size;
    uint32_t group;           /* 0 if it smooths with nothing, as lines and points don't */
    uint32_t lowest, highest; /* bounds on the positions that it uses */
    uint32_t first_flat;      /* how many flat normals come before its own */
    bool wants_normals;
} pl_face_span;

/* A normal beyond a position's first. */
typedef struct pl_extra_normal {
    float normal[3];
    uint32_t position;
} pl_extra_normal;

/* A corner that doesn't take its position's first normal. */
typedef struct pl_moved_corner {
    uint32_t corner;
    uint32_t extra; /* which of its window's extra normals it takes */
} pl_moved_corner;

/* What splitting found in one window of positions. */
typedef struct pl_splits {
    pl_extra_normal *extras; /* a block, which holds `moved` too */
    pl_moved_corner *moved;
    uint32_t extra_count, moved_count;
    uint32_t first_extra; /* where the extras go in the channel */
} pl_splits;

typedef struct pl_normals_job {
    pl_load *load;
    uint32_t worker_count;
    const float *positions;
    const uint32_t *position_indices;
    PL_ARRAY(pl_face_span) spans;
    bool has_groups;  /* more than one that is smooth */
    bool has_creases; /* the angle between faces matters */
    float crease_cosine, half_crease_cosine;

    uint32_t smooth_count;   /* of positions; 0 if no face is smooth */
    float *position_normals; /* one for each of them */
    pl_splits *splits;       /* a block, with one for each window */
    size_t window_count;
} pl_normals_job;

static inline uint32_t pl_span_corners(const pl_face_span *span) {
    return span->face_count * span->face_size;
}

/* Fills in `position_normals` and `splits`. The spans need their bounds. */
bool pl_smooth_positions(pl_normals_job *job);

#endif
