/* Affine matrices in double precision, for readers whose transforms may lead far from zero. */
#ifndef PL_BASE_MATH_AFFINE_H
#define PL_BASE_MATH_AFFINE_H

#include "base/math/vector.h"

#include <stdbool.h>

/* Its columns: where the three axes go, and where zero does. */
typedef struct pl_affine {
    pl_vector x, y, z, translation;
} pl_affine;

static inline pl_affine pl_affine_identity(void) {
    return (pl_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
}

/* From the first three rows of a 4x4 matrix that is listed row by row. */
pl_affine pl_affine_from_rows(const double rows[12]);

/* From a column-major 4x4 matrix. */
static inline pl_affine pl_affine_from_floats(const float matrix[16]) {
    return (pl_affine){pl_vector_at(matrix, 0), pl_vector_at(matrix + 4, 0),
                       pl_vector_at(matrix + 8, 0), pl_vector_at(matrix + 12, 0)};
}

/* Turns counter-clockwise about an axis of any length. With none, it is the identity. */
pl_affine pl_affine_rotation(pl_vector axis, double degrees);

pl_vector pl_affine_point(const pl_affine *matrix, pl_vector point);

/* Applies `second` and then `first`. */
pl_affine pl_affine_product(const pl_affine *first, const pl_affine *second);

/* False if it has none. */
bool pl_affine_invert(const pl_affine *matrix, pl_affine *inverse);

/* As a column-major 4x4 matrix of the nearest finite floats. */
void pl_affine_store(const pl_affine *matrix, float out[16]);

#endif
