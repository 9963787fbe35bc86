/* What the measurements of parts have in common. */
#ifndef APP_INSPECT_CORNERS_H
#define APP_INSPECT_CORNERS_H

#include "base/math/vector.h"
#include "scene/corners.h"

#include <plinth/plinth.h>

/* Toward the side from which the corners run counter-clockwise, and twice as long as the area. */
static inline pl_vector face_normal(pl_vector a, pl_vector b, pl_vector c) {
    return pl_cross(pl_minus(b, a), pl_minus(c, a));
}

/* An order that no address decides. It is 0 for parts that share their vertices and indices. */
int compare_ranges(const plinth_part *a, const plinth_part *b);

#endif
