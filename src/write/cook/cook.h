/* Compression: turns a scene's parts and tracks into columns, which gltf/views.c then encodes.
 *
 *     precision.c, grids.c    how far each value may move
 *     attributes.c, deltas.c  which of a part's attributes are kept, and their columns
 *     parts.c                 joins equal vertices, and orders them and the triangles
 *     tracks.c, keys.c        which of a track's keys are kept, and their columns */
#ifndef PL_WRITE_COOK_COOK_H
#define PL_WRITE_COOK_COOK_H

#include "write/cook/columns.h"
#include "write/cook/grids.h"

/* What a morph target adds to one attribute. Neither column exists if that is nothing. */
typedef struct pl_cooked_deltas {
    pl_column values;
    pl_column vertices; /* if it is sparse */
} pl_cooked_deltas;

typedef struct pl_cooked_part {
    const plinth_part *source; /* the first of those that share it */
    pl_grid grid;
    uint64_t kept; /* a bit for each of its buffers' attributes */
    bool keeps_customs;
    bool keeps_order; /* of its triangles, which is part of a blended material's look */
    double uv_error;

    size_t vertex_count;
    pl_column *attributes;    /* for each of the buffers', and then for each custom one */
    pl_column *indices;       /* its own and those of each level of detail; points have none */
    uint64_t morphed;         /* a bit for each kept attribute that a target changes */
    pl_cooked_deltas *deltas; /* for each target, one for each of those bits */
} pl_cooked_part;

typedef struct pl_cooked_track {
    const plinth_track *source;
    size_t times_users; /* how many tracks have the same times */
    bool is_at_rest;    /* so it can be left out */
    plinth_interpolation interpolation;
    pl_column times, values;
} pl_cooked_track;

typedef struct pl_cooking {
    pl_load *load;
    const plinth_scene *scene;
    const plinth_write_options *options;
    pl_error_bounds bounds;
    pl_grids grids;
    PL_ARRAY(pl_cooked_part) parts;
    PL_ARRAY(uint32_t) part_numbers;  /* in `parts`, for all the meshes' parts in turn */
    PL_ARRAY(pl_cooked_track) tracks; /* all the animations' `tracks` in turn */
} pl_cooking;

/* NULL if the write failed. */
pl_cooking *pl_cook(pl_load *load, const plinth_scene *scene, const plinth_write_options *options);

/* Its two halves. */
bool pl_cook_parts(pl_cooking *cooking);
bool pl_cook_tracks(pl_cooking *cooking);

#endif
