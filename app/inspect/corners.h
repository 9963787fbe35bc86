/* Reads the corners of a part back from its buffers, whatever their layout and index size. */
#ifndef APP_INSPECT_CORNERS_H
#define APP_INSPECT_CORNERS_H

#include <plinth/plinth.h>
#include <string.h>

typedef struct vector {
    double x, y, z;
} vector;

static inline vector vector_between(vector from, vector to) {
    return (vector){to.x - from.x, to.y - from.y, to.z - from.z};
}

static inline double vector_dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* Toward the side from which the corners run counter-clockwise, and twice as long as the area. */
static inline vector face_normal(vector a, vector b, vector c) {
    vector u = vector_between(a, b);
    vector v = vector_between(a, c);
    return (vector){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

static inline size_t corner_count(const plinth_part *part) {
    return part->buffers->index_size > 0 ? part->index_count : part->vertex_count;
}

/* Counted from the part's first vertex. */
static inline size_t corner_vertex(const plinth_part *part, size_t corner) {
    const void *indices = part->buffers->indices;
    switch (part->buffers->index_size) {
    case sizeof(uint32_t): return ((const uint32_t *)indices)[part->first_index + corner];
    case sizeof(uint16_t): return ((const uint16_t *)indices)[part->first_index + corner];
    default: return corner;
    }
}

/* One attribute of a part's vertices. */
typedef struct attribute_reader {
    const plinth_attribute *attribute; /* NULL if the part lacks it */
    const unsigned char *first;
    size_t stride;
    bool is_three_floats;
} attribute_reader;

attribute_reader read_attribute(const plinth_part *part, plinth_semantic semantic);

/* The integer that stands for 1 in this type; 1 for floats. */
double component_unit(plinth_component_type type);

/* The x, y and z that a shader would get. */
vector unpack_attribute(const plinth_attribute *attribute, const unsigned char *bytes);

/* Any one component; 0 for one that the attribute lacks. */
double component_at(const attribute_reader *reader, size_t vertex, size_t component);

static inline vector attribute_at(const attribute_reader *reader, size_t vertex) {
    const unsigned char *bytes = reader->first + vertex * reader->stride;
    if (!reader->is_three_floats) {
        return unpack_attribute(reader->attribute, bytes);
    }
    float values[3];
    memcpy(values, bytes, sizeof values);
    return (vector){values[0], values[1], values[2]};
}

/* An order that no address decides. It is 0 for parts that share their vertices and indices. */
int compare_ranges(const plinth_part *a, const plinth_part *b);

#endif
