/* The sRGB curve and its inverse, for values from 0 to 1. */
#ifndef PL_BASE_COLOR_H
#define PL_BASE_COLOR_H

#include <math.h>

/* The power 2.4 is a square times the fifth root of a square. Newton's method finds that root,
 * because pow rounds differently in each libm. */
static inline double pl_linear_from_srgb(double value) {
    if (value <= 0.04045) {
        return value / 12.92;
    }
    double base = (value + 0.055) / 1.055;
    double root = sqrt(base);
    for (int step = 0; step < 6; step++) {
        root = (4 * root + base * base / (root * root * root * root)) / 5;
    }
    return base * base * root;
}

static inline double pl_srgb_from_linear(double value) {
    return value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

#endif
