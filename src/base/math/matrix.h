/* The few operations on column-major 4x4 matrices that the core needs. They are written out so that
 * it builds with libc alone, and gives the same bits on every instruction set. */
#ifndef PL_BASE_MATH_MATRIX_H
#define PL_BASE_MATH_MATRIX_H

#include "base/compiler.h"

#include <plinth/plinth.h>

#include <float.h>
#include <math.h>

extern const float pl_identity[16];

void pl_set_identity(float matrix[16]);
bool pl_is_identity(const float matrix[16]);

/* `product` applies `second` and then `first`. It must be neither of them. */
void pl_multiply_matrices(const float first[16], const float second[16], float product[16]);

/* Of an affine matrix. The identity if it has none that floats can hold. */
void pl_invert_matrix(const float matrix[16], float inverse[16]);

/* Of an affine matrix. It is negative if that mirrors. */
double pl_determinant(const float matrix[16]);

/* The 3x3 matrix that takes normals where an affine matrix takes points. Its largest number is 1 or
 * -1, so that a shader can normalise the result at any scale. */
void pl_normal_matrix(const float matrix[16], float normal_matrix[9]);

/* Applies the matrix and makes the result a unit vector, unless that has no length. */
void pl_turn_direction(const float matrix[16], float direction[3]);

PL_SPECIALIZED bool pl_are_finite(const float *values, size_t count) {
    uint32_t all_finite = 1; /* with no early exit, so that it vectorises */
    for (size_t i = 0; i < count; i++) {
        all_finite &= fabsf(values[i]) <= FLT_MAX;
    }
    return all_finite;
}

/* Replaces what is not finite with zero, and returns how many were. */
PL_SPECIALIZED size_t pl_make_finite(float *values, size_t count) {
    bool all_finite = pl_are_finite(values, count);
    size_t replaced = 0;
    for (size_t i = 0; !all_finite && i < count; i++) {
        bool is_finite = pl_are_finite(values + i, 1);
        replaced += !is_finite;
        values[i] = is_finite ? values[i] : 0;
    }
    return replaced;
}

/* The box around a transformed box. */
plinth_bounds pl_transform_bounds(const float matrix[16], const plinth_bounds *bounds);

static inline bool pl_floats_equal(const float *first, const float *second, size_t count) {
    size_t i = 0;
    while (i < count && first[i] == second[i]) {
        i++;
    }
    return i == count;
}

#endif
