/* The cubic Bezier curves that join animation keys. */
#ifndef PL_BASE_MATH_BEZIER_H
#define PL_BASE_MATH_BEZIER_H

/* Of a curve that starts at 0, with `t` from 0 to 1. */
static inline double pl_bezier(double first_handle, double second_handle, double end, double t) {
    return t * (3 * (1 - t) * ((1 - t) * first_handle + t * second_handle) + t * t * end);
}

/* The `t` at which a curve from 0 to 1 reaches `share`. With its handles in that range it never
 * runs backward, so halving finds it. */
static inline double pl_bezier_parameter(double first_handle, double second_handle, double share) {
    double low = 0;
    double high = 1;
    for (int i = 0; i < 28; i++) {
        double middle = (low + high) / 2;
        *(pl_bezier(first_handle, second_handle, 1, middle) <= share ? &low : &high) = middle;
    }
    return low;
}

#endif
