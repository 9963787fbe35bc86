/* Reads the corners of a part back from its buffers, whatever their layout and index size. */
#ifndef APP_INSPECT_CORNERS_H
#define APP_INSPECT_CORNERS_H

#include "base/math/vector.h"

#include <plinth/plinth.h>
#include <string.h>

/* Toward the side from which the corners run counter-clockwise, and twice as long as the area. */
static inline pl_vector face_normal(pl_vector a, pl_vector b, pl_vector c) {
    return pl_cross(pl_minus(b, a), pl_minus(c, a));
}

static inline size_t corner_count(const plinth_part *part) {
    return part->buffers->index_size > 0 ? part->index_count : part->vertex_count;
}

/* Counted from the part's first vertex. */
static inline size_t corner_vertex(const plinth_part *part, size_t corner) {
    const void *indices = part->buffers->indices;
    size_t at = part->first_index + corner, start = part->first_vertex - part->base_vertex;
    switch (part->buffers->index_size) {
    case sizeof(uint32_t): return ((const uint32_t *)indices)[at] - start;
    case sizeof(uint16_t): return ((const uint16_t *)indices)[at] - start;
    default: return corner;
    }
}

/* One attribute of a part's vertices. */
typedef struct attribute_reader {
    const plinth_part *part;
    const plinth_attribute *attribute; /* NULL if the part lacks it */
    const unsigned char *first;
    size_t stride;
    bool is_three_floats;
} attribute_reader;

attribute_reader read_attribute(const plinth_part *part, plinth_semantic semantic);

/* Its x, y and z. `vertex` counts from the part's first. */
static inline pl_vector attribute_at(const attribute_reader *reader, size_t vertex) {
    float values[3];
    if (reader->is_three_floats) { /* the usual case, and far quicker than a call */
        memcpy(values, reader->first + vertex * reader->stride, sizeof values);
    } else {
        plinth_read_attribute(reader->part->buffers, reader->attribute->semantic, 0,
                              reader->part->first_vertex + vertex, 1, 3, values);
    }
    return pl_vector_at(values, 0);
}

/* An order that no address decides. It is 0 for parts that share their vertices and indices. */
int compare_ranges(const plinth_part *a, const plinth_part *b);

#endif
