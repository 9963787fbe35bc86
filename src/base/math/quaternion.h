/* Rotations as unit quaternions in double precision. Nothing here calls the C library's
 * trigonometry, so the results are the same everywhere. */
#ifndef PL_BASE_MATH_QUATERNION_H
#define PL_BASE_MATH_QUATERNION_H

#include "base/math/vector.h"

typedef struct pl_quaternion {
    pl_vector v;
    double w;
} pl_quaternion;

static inline pl_quaternion pl_no_rotation(void) {
    return (pl_quaternion){{0, 0, 0}, 1};
}

static inline pl_quaternion pl_quaternion_at(const float values[4]) {
    return (pl_quaternion){pl_vector_at(values, 0), values[3]};
}

static inline void pl_store_quaternion(pl_quaternion q, float out[4]) {
    pl_store_vector(q.v, out);
    out[3] = pl_nearest_finite(q.w);
}

/* Applies `second` and then `first`. */
static inline pl_quaternion pl_quaternion_product(pl_quaternion first, pl_quaternion second) {
    pl_vector scaled = pl_plus(pl_scaled(second.v, first.w), pl_scaled(first.v, second.w));
    return (pl_quaternion){pl_plus(scaled, pl_cross(first.v, second.v)),
                           first.w * second.w - pl_dot(first.v, second.v)};
}

static inline pl_quaternion pl_conjugate(pl_quaternion q) {
    return (pl_quaternion){pl_scaled(q.v, -1), q.w};
}

/* One of no length becomes no rotation. */
static inline pl_quaternion pl_unit_quaternion(pl_quaternion q) {
    double length = sqrt(pl_dot(q.v, q.v) + q.w * q.w);
    return length > 0 ? (pl_quaternion){pl_scaled(q.v, 1 / length), q.w / length}
                      : pl_no_rotation();
}

static inline pl_vector pl_rotated(pl_quaternion q, pl_vector vector) {
    pl_vector twice = pl_scaled(pl_cross(q.v, vector), 2);
    return pl_plus(vector, pl_plus(pl_scaled(twice, q.w), pl_cross(q.v, twice)));
}

/* The cosine of the angle by which two rotations differ. */
static inline double pl_rotation_cosine(pl_quaternion a, pl_quaternion b) {
    double half = pl_dot(a.v, b.v) + a.w * b.w;
    return 2 * half * half - 1;
}

/* The part of a rotation that is about this unit axis. */
static inline pl_quaternion pl_twist_about(pl_quaternion q, pl_vector axis) {
    return pl_unit_quaternion((pl_quaternion){pl_scaled(axis, pl_dot(q.v, axis)), q.w});
}

#endif
