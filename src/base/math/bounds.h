/* Growing axis-aligned boxes. */
#ifndef PL_BASE_MATH_BOUNDS_H
#define PL_BASE_MATH_BOUNDS_H

#include "base/compiler.h"
#include "base/math/vector.h"

#include <float.h>
#include <plinth/plinth.h>

static inline plinth_bounds pl_empty_bounds(void) {
    return (plinth_bounds){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

/* Whether anything has been included since pl_empty_bounds. */
static inline bool pl_holds_any(const plinth_bounds *bounds) {
    return bounds->min[0] <= bounds->max[0];
}

static inline void pl_include_point(plinth_bounds *bounds, const float point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = PL_MIN(bounds->min[axis], point[axis]);
        bounds->max[axis] = PL_MAX(bounds->max[axis], point[axis]);
    }
}

/* Bit 0 of `corner` picks the greater x, bit 1 y and bit 2 z. */
static inline pl_vector pl_bounds_corner(const plinth_bounds *bounds, size_t corner) {
    return (pl_vector){(corner & 1 ? bounds->max : bounds->min)[0],
                       (corner & 2 ? bounds->max : bounds->min)[1],
                       (corner & 4 ? bounds->max : bounds->min)[2]};
}

static inline pl_vector pl_bounds_centre(const plinth_bounds *bounds) {
    return pl_scaled(pl_plus(pl_vector_at(bounds->min, 0), pl_vector_at(bounds->max, 0)), 0.5);
}

/* Adding zero turns -0 into 0; otherwise the order of the points would show in the result. */
static inline void pl_include_bounds(plinth_bounds *bounds, const plinth_bounds *other) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = PL_MIN(bounds->min[axis], other->min[axis]) + 0.0F;
        bounds->max[axis] = PL_MAX(bounds->max[axis], other->max[axis]) + 0.0F;
    }
}

#endif
