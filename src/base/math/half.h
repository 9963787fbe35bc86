/* Half-precision floats, as vertices, textures and PLY files store them. */
#ifndef PL_BASE_MATH_HALF_H
#define PL_BASE_MATH_HALF_H

#include "base/compiler.h"

#include <math.h>
#include <stdint.h>

#define PL_LARGEST_HALF 65504.0F

static inline uint32_t pl_bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float pl_float_from_half(uint16_t half) {
    uint32_t magnitude = half & 0x7FFFU;
    uint32_t bits = (magnitude << 13) + ((127U - 15U) << 23);
    float size;
    memcpy(&size, &bits, sizeof size);
    size = magnitude < 0x400     ? (float)magnitude * 0x1p-24F
           : magnitude < 0x7C00  ? size
           : magnitude == 0x7C00 ? INFINITY
                                 : NAN;
    return half >> 15 ? -size : size;
}

/* The nearest finite half, with ties to even. */
static inline uint16_t pl_half_from_float(float value) {
    float size = PL_MIN(fabsf(value), PL_LARGEST_HALF);
    uint32_t sign = pl_bits_of_float(value) >> 16 & 0x8000;
    if (size < 0x1p-14F) {
        /* Floats just above 0.5 are as far apart as the smallest halves, so the sum rounds it. */
        return (uint16_t)(sign | (pl_bits_of_float(size + 0.5F) - pl_bits_of_float(0.5F)));
    }
    uint32_t bits = pl_bits_of_float(size) - ((127U - 15U) << 23), is_odd = bits >> 13 & 1;
    return (uint16_t)(sign | (bits + 0xFFF + is_odd) >> 13);
}

#endif
