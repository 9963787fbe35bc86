/* Reads the attributes of a part back from its buffers, whatever their layout. */
#ifndef APP_INSPECT_CORNERS_H
#define APP_INSPECT_CORNERS_H

#include "base/math/vector.h"
#include "scene/corners.h"

#include <plinth/plinth.h>
#include <string.h>

/* Toward the side from which the corners run counter-clockwise, and twice as long as the area. */
static inline pl_vector face_normal(pl_vector a, pl_vector b, pl_vector c) {
    return pl_cross(pl_minus(b, a), pl_minus(c, a));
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
