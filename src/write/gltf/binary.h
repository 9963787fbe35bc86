/* The accessors that read the views. Each function that adds one returns its index. */
#ifndef PL_WRITE_GLTF_BINARY_H
#define PL_WRITE_GLTF_BINARY_H

#include "write/gltf/views.h"

typedef struct pl_accessor {
    uint32_t view; /* PL_NONE: all zeros, but for the sparse values */
    uint64_t offset;
    pl_gltf_component component;
    bool is_normalized;
    size_t count, width;
    const plinth_bounds *range; /* glTF wants the extremes of positions and times; or NULL */
    size_t sparse_count;
    pl_view_place sparse_indices, sparse_values; /* of 32 bits, and floats */
} pl_accessor;

uint32_t pl_add_accessor(pl_writer *writer, pl_accessor accessor);

typedef enum pl_accessor_use {
    PL_PLAIN_DATA,
    PL_TIMES,
    PL_PER_VERTEX,
    PL_PER_VERTEX_POSITIONS
} pl_accessor_use;

/* For `count` items of `width` floats, with a view. They stay exact, even in a compressed file. */
uint32_t pl_add_floats(pl_writer *writer, const float *values, size_t count, size_t width,
                       pl_accessor_use use);

/* For a column, in a compressed view. Equal columns get one accessor. */
uint32_t pl_add_column(pl_writer *writer, const pl_column *column, pl_accessor_use use);

#endif
