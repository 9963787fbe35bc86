#include "scene/matrix.h"

#include "base/compiler.h"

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

bool pl_are_finite(const float *values, size_t count) {
    bool finite = true;
    for (size_t i = 0; i < count; i++) {
        finite &= isfinite(values[i]) != 0;
    }
    return finite;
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
