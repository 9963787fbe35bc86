/* Growing axis-aligned boxes. */
#ifndef PL_BASE_MATH_BOUNDS_H
#define PL_BASE_MATH_BOUNDS_H

#include "base/compiler.h"

#include <float.h>
#include <plinth/plinth.h>

static inline plinth_bounds pl_empty_bounds(void) {
    return (plinth_bounds){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

static inline void pl_include_point(plinth_bounds *bounds, const float point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = PL_MIN(bounds->min[axis], point[axis]);
        bounds->max[axis] = PL_MAX(bounds->max[axis], point[axis]);
    }
}

/* Adding zero turns -0 into 0; otherwise the order of the points would show in the result. */
static inline void pl_include_bounds(plinth_bounds *bounds, const plinth_bounds *other) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = PL_MIN(bounds->min[axis], other->min[axis]) + 0.0F;
        bounds->max[axis] = PL_MAX(bounds->max[axis], other->max[axis]) + 0.0F;
    }
}

#endif
