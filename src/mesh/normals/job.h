/* What the steps of making normals share. normals.c gives the method. */
#ifndef PL_MESH_NORMALS_JOB_H
#define PL_MESH_NORMALS_JOB_H

#include "mesh/normals/faces.h"
#include "mesh/source.h"

/* A few faces of a run. */
typedef struct pl_face_span {
    uint32_t first_corner, face_count, face_size;
    uint32_t group;           /* 0 if it smooths with nothing, as lines and points don't */
    uint32_t lowest, highest; /* bounds on the positions that it uses */
    uint32_t first_flat;      /* how many flat normals come before its own */
    bool wants_normals;
} pl_face_span;

typedef struct pl_normals_job {
    pl_load *load;
    const float *positions;
    const uint32_t *position_indices;
    PL_ARRAY(pl_face_span) spans;
    bool has_groups;  /* more than one that is smooth */
    bool has_creases; /* the angle between faces matters */
    double crease_cosine;
    float half_crease_cosine;
    float *position_normals; /* one for each position */
} pl_normals_job;

/* A corner that doesn't take its position's normal. */
typedef struct pl_moved_corner {
    uint32_t corner;
    uint32_t extra; /* which of its range's extra normals it takes */
} pl_moved_corner;

/* The positions that one task owns, and what it finds. */
typedef struct pl_position_range {
    uint32_t first, count;
    uint8_t *in_doubt;      /* for each, whether it may need more than one normal */
    PL_ARRAY(float) extras; /* x, y, z for each normal beyond a position's first */
    PL_ARRAY(pl_moved_corner) moved;
    uint32_t first_extra; /* where the extras go in the channel */
} pl_position_range;

static inline bool pl_span_smooths_in(const pl_face_span *span, const pl_position_range *range) {
    return span->group != 0 && span->highest >= range->first &&
           span->lowest < range->first + range->count;
}

static inline pl_face pl_span_face(const pl_normals_job *job, const pl_face_span *span,
                                   uint32_t face) {
    size_t first_corner = span->first_corner + (size_t)face * span->face_size;
    return (pl_face){job->positions, job->position_indices + first_corner, span->face_size};
}

/* Gives each position the mean of its faces' normals, and fills in `in_doubt`. */
bool pl_average_normals(const pl_normals_job *job, pl_position_range *range);

/* Gives each position in doubt a normal for each set of its faces that are smooth together. */
bool pl_split_normals(const pl_normals_job *job, pl_position_range *range);

#endif
