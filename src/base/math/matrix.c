#include "base/math/matrix.h"

#include "base/compiler.h"

#include <float.h>
#include <math.h>

const float pl_identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};

void pl_set_identity(float matrix[16]) {
    memcpy(matrix, pl_identity, sizeof pl_identity);
}

bool pl_is_identity(const float matrix[16]) {
    bool same = true;
    for (size_t i = 0; i < 16; i++) {
        same &= matrix[i] == (i % 5 == 0 ? 1.0F : 0.0F);
    }
    return same;
}

void pl_multiply_matrices(const float first[16], const float second[16], float product[16]) {
    for (size_t column = 0; column < 16; column += 4) {
        const float *weights = second + column;
        for (size_t row = 0; row < 4; row++) {
            product[column + row] = first[row] * weights[0] + first[4 + row] * weights[1] +
                                    first[8 + row] * weights[2] + first[12 + row] * weights[3];
        }
    }
}

void pl_turn_direction(const float matrix[16], float direction[3]) {
    double turned[3] = {0};
    double squared = 0;
    for (size_t row = 0; row < 3; row++) {
        for (size_t axis = 0; axis < 3; axis++) {
            turned[row] += (double)matrix[4 * axis + row] * direction[axis];
        }
        squared += turned[row] * turned[row];
    }
    for (size_t row = 0; squared > 0 && row < 3; row++) {
        direction[row] = (float)(turned[row] / sqrt(squared));
    }
}

plinth_bounds pl_transform_bounds(const float matrix[16], const plinth_bounds *bounds) {
    plinth_bounds result;
    for (size_t row = 0; row < 3; row++) {
        result.min[row] = result.max[row] = matrix[12 + row];
        for (size_t axis = 0; axis < 3; axis++) {
            float from_min = matrix[4 * axis + row] * bounds->min[axis];
            float from_max = matrix[4 * axis + row] * bounds->max[axis];
            result.min[row] += PL_MIN(from_min, from_max);
            result.max[row] += PL_MAX(from_min, from_max);
        }
    }
    return result;
}

/* They are the inverse transpose times the determinant, which this returns. */
static double find_cofactors(const float matrix[16], double cofactors[3][3]) {
    for (size_t i = 0; i < 9; i++) {
        const float *a = matrix + 4 * ((i / 3 + 1) % 3);
        const float *b = matrix + 4 * ((i / 3 + 2) % 3);
        size_t u = (i + 1) % 3;
        size_t v = (i + 2) % 3;
        cofactors[i / 3][i % 3] = (double)a[u] * b[v] - (double)a[v] * b[u];
    }
    return matrix[0] * cofactors[0][0] + matrix[1] * cofactors[0][1] + matrix[2] * cofactors[0][2];
}

double pl_determinant(const float matrix[16]) {
    double cofactors[3][3];
    return find_cofactors(matrix, cofactors);
}

/* Cofactors exist even for a matrix that flattens. */
void pl_normal_matrix(const float matrix[16], float normal_matrix[9]) {
    double cofactors[3][3], largest = 0;
    double sign = find_cofactors(matrix, cofactors) < 0 ? -1 : 1;
    for (size_t i = 0; i < 9; i++) {
        largest = PL_MAX(largest, fabs(cofactors[i / 3][i % 3]));
    }
    for (size_t i = 0; i < 9; i++) {
        normal_matrix[i] = largest > 0 ? (float)(cofactors[i / 3][i % 3] * sign / largest) : 0;
    }
}

void pl_invert_matrix(const float matrix[16], float inverse[16]) {
    double cofactors[3][3];
    double determinant = find_cofactors(matrix, cofactors);
    pl_set_identity(inverse);
    for (size_t i = 0; determinant != 0 && i < 12; i++) {
        const double *row = cofactors[i % 3];
        double moved = row[0] * matrix[12] + row[1] * matrix[13] + row[2] * matrix[14];
        double value = (i < 9 ? row[i / 3] : -moved) / determinant;
        if (!(value > -FLT_MAX && value < FLT_MAX)) {
            pl_set_identity(inverse);
            return;
        }
        inverse[4 * (i / 3) + i % 3] = (float)value;
    }
}
