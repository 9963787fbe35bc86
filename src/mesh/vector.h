/* Vectors in double precision, which holds a product of four floats without overflow or underflow,
 * so geometry done with them works at any scale. */
#ifndef PL_MESH_VECTOR_H
#define PL_MESH_VECTOR_H

#include <stddef.h>
#include <stdint.h>

typedef struct pl_vector {
    double x, y, z;
} pl_vector;

/* Item `index` of an array that has three floats for each. */
static inline pl_vector pl_vector_at(const float *values, uint32_t index) {
    const float *value = values + (size_t)index * 3;
    return (pl_vector){value[0], value[1], value[2]};
}

static inline pl_vector pl_plus(pl_vector a, pl_vector b) {
    return (pl_vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline pl_vector pl_minus(pl_vector a, pl_vector b) {
    return (pl_vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline pl_vector pl_scaled(pl_vector a, double factor) {
    return (pl_vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline double pl_dot(pl_vector a, pl_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline pl_vector pl_cross(pl_vector a, pl_vector b) {
    return (pl_vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* One polygon. */
typedef struct pl_face {
    const float *positions;
    const uint32_t *indices; /* of each corner's position */
    uint32_t size;
} pl_face;

static inline pl_vector pl_face_corner(pl_face face, uint32_t corner) {
    return pl_vector_at(face.positions, face.indices[corner]);
}

static inline uint32_t pl_corner_after(uint32_t corner, uint32_t size) {
    return corner + 1 < size ? corner + 1 : 0;
}

static inline uint32_t pl_corner_before(uint32_t corner, uint32_t size) {
    return (corner > 0 ? corner : size) - 1;
}

/* Points the way that the face does, even a concave or warped one, and is twice as long as its
 * area. Measuring from a corner keeps it accurate far from the origin. */
static inline pl_vector pl_face_area_vector(pl_face face) {
    pl_vector first = pl_face_corner(face, 0);
    pl_vector spoke = pl_minus(pl_face_corner(face, 1), first);
    pl_vector sum = {0, 0, 0};
    for (uint32_t corner = 2; corner < face.size; corner++) {
        pl_vector next_spoke = pl_minus(pl_face_corner(face, corner), first);
        sum = pl_plus(sum, pl_cross(spoke, next_spoke));
        spoke = next_spoke;
    }
    return sum;
}

#endif
