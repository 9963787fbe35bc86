/* From a file's doubles and degrees to a scene's floats and radians. */
#ifndef PL_BASE_MATH_NUMBERS_H
#define PL_BASE_MATH_NUMBERS_H

#include "base/compiler.h"

#include <float.h>
#include <math.h>

#define PL_RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

typedef struct pl_angle {
    double sine, cosine;
} pl_angle;

/* Whole quarter turns are taken out first, in degrees, where that is exact. In radians a right
 * angle would have a cosine near 6e-17, on which C libraries disagree. */
static inline pl_angle pl_angle_of(double degrees) {
    double within_a_turn = isfinite(degrees) ? fmod(degrees, 360) : 0;
    int quarters = (int)round(within_a_turn / 90);
    double rest = (within_a_turn - 90 * quarters) * PL_RADIANS_PER_DEGREE;
    pl_angle angle = {sin(rest), cos(rest)};
    for (int left = (quarters + 4) % 4; left > 0; left--) {
        angle = (pl_angle){angle.cosine, -angle.sine};
    }
    return angle;
}

/* From the degrees across a spot light's cone to the radians between its axis and its edge. */
static inline float pl_half_cone(double whole_degrees) {
    return (float)(PL_MAX(0, PL_MIN(whole_degrees, 180)) * PL_RADIANS_PER_DEGREE / 2);
}

/* The nearest finite float, and never -0. */
static inline float pl_tidy_float(double value) {
    return isnan(value) ? 0 : (float)PL_MAX(-FLT_MAX, PL_MIN(value, FLT_MAX)) + 0.0F;
}

#endif
