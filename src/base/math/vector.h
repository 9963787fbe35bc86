/* Vectors in double precision, which holds a product of four floats without overflow or underflow,
 * so geometry done with them works at any scale. */
#ifndef PL_BASE_MATH_VECTOR_H
#define PL_BASE_MATH_VECTOR_H

#include <float.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define PL_PI 3.14159265358979323846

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

static inline double pl_length(pl_vector a) {
    return sqrt(pl_dot(a, a));
}

/* A vector of no length becomes `fallback`. */
static inline pl_vector pl_unit_or(pl_vector a, pl_vector fallback) {
    double length = pl_length(a);
    return length > 0 ? (pl_vector){a.x / length, a.y / length, a.z / length} : fallback;
}

/* By a column-major affine matrix. */
static inline pl_vector pl_transform_point(const float m[16], pl_vector p) {
    return (pl_vector){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12],
                       m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                       m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
}

static inline float pl_nearest_finite(double value) {
    return (float)(value < FLT_MAX ? (value > -FLT_MAX ? value : -FLT_MAX) : FLT_MAX);
}

/* As the nearest finite floats. */
static inline void pl_store_vector(pl_vector a, float out[3]) {
    out[0] = pl_nearest_finite(a.x);
    out[1] = pl_nearest_finite(a.y);
    out[2] = pl_nearest_finite(a.z);
}

#endif
