/* Reads the corners of a part back from its buffers, whatever their layout and index size. */
#ifndef PL_SCENE_CORNERS_H
#define PL_SCENE_CORNERS_H

#include "base/math/vector.h"

#include <plinth/plinth.h>
#include <string.h>

static inline size_t pl_part_corner_count(const plinth_part *part) {
    return part->buffers->index_size > 0 ? part->index_count : part->vertex_count;
}

/* Level 0 is the part itself. */
static inline plinth_lod pl_level_of(const plinth_part *part, size_t level) {
    return level > 0 ? *part->lods[level - 1]
                     : (plinth_lod){part->first_index, (uint32_t)pl_part_corner_count(part), 0};
}

/* Counted from the part's first vertex. */
static inline size_t pl_level_vertex(const plinth_part *part, plinth_lod level, size_t corner) {
    const void *indices = part->buffers->indices;
    size_t at = level.first_index + corner, start = part->first_vertex - part->base_vertex;
    switch (part->buffers->index_size) {
    case sizeof(uint32_t): return ((const uint32_t *)indices)[at] - start;
    case sizeof(uint16_t): return ((const uint16_t *)indices)[at] - start;
    default: return corner;
    }
}

static inline size_t pl_corner_vertex(const plinth_part *part, size_t corner) {
    return pl_level_vertex(part, pl_level_of(part, 0), corner);
}

/* One attribute of a part's vertices. */
typedef struct pl_attribute_reader {
    const plinth_part *part;
    const plinth_attribute *attribute; /* NULL if the part lacks it */
    const unsigned char *first;
    size_t stride;
    bool is_three_floats;
} pl_attribute_reader;

static inline pl_attribute_reader pl_open_attribute(const plinth_part *part,
                                                    plinth_semantic semantic) {
    const plinth_attribute *attribute = plinth_find_attribute(part->buffers, semantic, 0);
    if (!attribute) {
        return (pl_attribute_reader){.part = part};
    }
    const plinth_stream *stream = part->buffers->streams[attribute->stream];
    size_t start = part->first_vertex * stream->stride + attribute->offset;
    return (pl_attribute_reader){
        .part = part,
        .attribute = attribute,
        .first = (const unsigned char *)stream->vertices + start,
        .stride = stream->stride,
        .is_three_floats = attribute->type == PLINTH_FLOAT32 && attribute->component_count >= 3,
    };
}

/* Its x, y and z. `vertex` counts from the part's first. */
static inline pl_vector pl_attribute_at(const pl_attribute_reader *reader, size_t vertex) {
    float values[3] = {0};
    if (reader->is_three_floats) { /* the usual case, and far quicker than a call */
        memcpy(values, reader->first + vertex * reader->stride, sizeof values);
    } else if (reader->attribute) {
        plinth_read_attribute(reader->part->buffers, reader->attribute->semantic, 0,
                              reader->part->first_vertex + vertex, 1, 3, values);
    }
    return pl_vector_at(values, 0);
}

#endif
