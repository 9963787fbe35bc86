/* Any matrix, flat, mirrored or sheared, is the product of its two parts. */
#include "write/gltf/shear.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void apply(const plinth_transform *transform, double p[3]) {
    const float *q = transform->rotation;
    double once[3];
    for (size_t i = 0; i < 3; i++) {
        p[i] *= transform->scale[i];
    }
    for (size_t i = 0; i < 3; i++) {
        once[i] = q[(i + 1) % 3] * p[(i + 2) % 3] - q[(i + 2) % 3] * p[(i + 1) % 3];
    }
    for (size_t i = 0; i < 3; i++) {
        double twice = q[(i + 1) % 3] * once[(i + 2) % 3] - q[(i + 2) % 3] * once[(i + 1) % 3];
        p[i] += 2 * (q[3] * once[i] + twice) + transform->translation[i];
    }
}

/* Every matrix of -1, 0 and 1, which takes in each rank and each way to be degenerate. */
static void parts_give_the_matrix_back(void **state) {
    (void)state;
    for (int number = 0; number < 19683; number++) {
        float matrix[16] = {[12] = 1, [13] = 2, [14] = 3, [15] = 1};
        for (int i = 0, digits = number; i < 9; i++, digits /= 3) {
            matrix[i / 3 * 4 + i % 3] = (float)(digits % 3 - 1);
        }
        pl_split_matrix split = pl_split_off_shear(matrix);
        assert_true(split.is_sheared || pl_transform_matches(&split.outer, matrix));
        for (size_t column = 0; column < 3; column++) {
            double point[3] = {column == 0, column == 1, column == 2};
            apply(&split.inner, point);
            apply(&split.outer, point);
            for (size_t row = 0; row < 3; row++) {
                assert_true(fabs(point[row] - matrix[4 * column + row] - matrix[12 + row]) < 1e-5);
            }
        }
    }
}

static void only_shear_needs_two(void **state) {
    (void)state;
    const float turned[16] = {1.2F, 1.6F, 0, 0, -2.4F, 1.8F, 0, 0, 0, 0, -5, 0, 0, 0, 0, 1};
    const float sheared[16] = {1, 0, 0, 0, 0.01F, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    assert_false(pl_split_off_shear(turned).is_sheared);
    assert_true(pl_split_off_shear(sheared).is_sheared);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(parts_give_the_matrix_back),
                                       cmocka_unit_test(only_shear_needs_two)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
