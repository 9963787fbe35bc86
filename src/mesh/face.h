/* One polygon of a source, and its corners. */
#ifndef PL_MESH_FACE_H
#define PL_MESH_FACE_H

#include "base/math/vector.h"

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
