/* The document's buffer views. They are listed as the JSON is written, and laid out at its end. */
#ifndef PL_WRITE_GLTF_VIEWS_H
#define PL_WRITE_GLTF_VIEWS_H

#include "write/cook/columns.h"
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

/* A view of bytes as they are. Returns its index. */
uint32_t pl_add_view(pl_writer *writer, pl_view view);

typedef struct pl_view_place {
    uint32_t view;
    uint64_t offset;
} pl_view_place;

/* Adds a column to a compressed view, which it shares with others of its kind. */
pl_view_place pl_add_to_compressed_view(pl_writer *writer, const pl_column *column,
                                        bool is_per_vertex);

/* Encodes the compressed views, writes `bufferViews`, and fills writer->binary. */
bool pl_write_views(pl_writer *writer);

/* Adds the buffer that compressed views decode into, if there are any, to the open `buffers`. */
void pl_write_fallback_buffer(pl_writer *writer);

#endif
