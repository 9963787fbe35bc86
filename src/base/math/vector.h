/* Vectors in double precision, which holds a product of four floats without overflow or underflow,
 * so geometry done with them works at any scale. */
#ifndef PL_BASE_MATH_VECTOR_H
#define PL_BASE_MATH_VECTOR_H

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

#endif
