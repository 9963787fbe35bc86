/* The document's one buffer: its views, and the accessors that read them. Each function that adds
 * one returns its index. */
#ifndef PL_WRITE_GLTF_BINARY_H
#define PL_WRITE_GLTF_BINARY_H

#include "formats/gltf/geometry/items.h"
#include "write/gltf/writer.h"

#define PL_GLTF_ALIGNMENT 4

static inline uint64_t pl_gltf_aligned(uint64_t size) {
    return (size + PL_GLTF_ALIGNMENT - 1) / PL_GLTF_ALIGNMENT * PL_GLTF_ALIGNMENT;
}

typedef struct pl_view {
    pl_span bytes;        /* which must last as long as the write */
    size_t vertex_stride; /* 0 unless it holds vertices */
    bool holds_indices;
} pl_view;

uint32_t pl_add_view(pl_writer *writer, pl_view view);

typedef struct pl_accessor {
    uint32_t view; /* PL_NONE: all zeros, but for the sparse values */
    uint64_t offset;
    pl_gltf_component component;
    bool is_normalized;
    size_t count, width;
    const plinth_bounds *range; /* glTF wants the extremes of positions and times; or NULL */
    size_t sparse_count;
    uint32_t sparse_index_view, sparse_value_view; /* of 32-bit indices, and of floats */
} pl_accessor;

uint32_t pl_add_accessor(pl_writer *writer, pl_accessor accessor);

typedef enum pl_float_use {
    PL_PLAIN_FLOATS,
    PL_TIMES,
    PL_PER_VERTEX
} pl_float_use;

/* A view and an accessor for `count` items of `width` floats. */
uint32_t pl_add_floats(pl_writer *writer, const float *values, size_t count, size_t width,
                       pl_float_use use);

#endif
