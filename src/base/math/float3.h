/* Vectors of floats, for loops that compilers vectorise across many of them. vector.h has those
 * that work at any scale. */
#ifndef PL_BASE_MATH_FLOAT3_H
#define PL_BASE_MATH_FLOAT3_H

#include "base/compiler.h"

typedef struct pl_float3 {
    float x, y, z;
} pl_float3;

PL_SPECIALIZED pl_float3 pl_float3_plus(pl_float3 a, pl_float3 b) {
    return (pl_float3){a.x + b.x, a.y + b.y, a.z + b.z};
}

PL_SPECIALIZED pl_float3 pl_float3_minus(pl_float3 a, pl_float3 b) {
    return (pl_float3){a.x - b.x, a.y - b.y, a.z - b.z};
}

PL_SPECIALIZED pl_float3 pl_float3_scaled(pl_float3 a, float factor) {
    return (pl_float3){a.x * factor, a.y * factor, a.z * factor};
}

PL_SPECIALIZED float pl_float3_dot(pl_float3 a, pl_float3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

PL_SPECIALIZED pl_float3 pl_float3_cross(pl_float3 a, pl_float3 b) {
    return (pl_float3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#endif
