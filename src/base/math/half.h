/* Half-precision floats, as textures and PLY files store them. */
#ifndef PL_BASE_MATH_HALF_H
#define PL_BASE_MATH_HALF_H

#include "base/compiler.h"

#include <math.h>
#include <stdint.h>

static inline float pl_float_from_half(uint16_t half) {
    int exponent = half >> 10 & 31;
    int mantissa = half & 1023;
    float size = exponent == 31  ? (mantissa ? NAN : INFINITY)
                 : exponent == 0 ? ldexpf((float)mantissa, -24)
                                 : ldexpf((float)(mantissa + 1024), exponent - 25);
    return half >> 15 ? -size : size;
}

#endif
