/* Four floats at a time, for the minima and maxima that compilers won't vectorise by themselves. */
#ifndef PL_BASE_MATH_FLOAT4_H
#define PL_BASE_MATH_FLOAT4_H

#include "base/compiler.h"

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>

typedef __m128 pl_float4;
#define pl_float4_of _mm_set1_ps
#define pl_float4_at _mm_loadu_ps
#define pl_float4_min _mm_min_ps
#define pl_float4_max _mm_max_ps
#elif defined(__ARM_NEON) || defined(_M_ARM64)
#include <arm_neon.h>

typedef float32x4_t pl_float4;
#define pl_float4_of vdupq_n_f32
#define pl_float4_at vld1q_f32

/* NEON's own minimum and maximum put -0 below 0 and spread NaN, so they would give other bytes. */
static inline pl_float4 pl_float4_min(pl_float4 a, pl_float4 b) {
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

static inline pl_float4 pl_float4_max(pl_float4 a, pl_float4 b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}
#else
typedef struct pl_float4 {
    float at[4];
} pl_float4;

static inline pl_float4 pl_float4_of(float value) {
    return (pl_float4){{value, value, value, value}};
}

static inline pl_float4 pl_float4_at(const float *values) {
    return (pl_float4){{values[0], values[1], values[2], values[3]}};
}

static inline pl_float4 pl_float4_min(pl_float4 a, pl_float4 b) {
    for (int i = 0; i < 4; i++) {
        a.at[i] = PL_MIN(a.at[i], b.at[i]);
    }
    return a;
}

static inline pl_float4 pl_float4_max(pl_float4 a, pl_float4 b) {
    for (int i = 0; i < 4; i++) {
        a.at[i] = PL_MAX(a.at[i], b.at[i]);
    }
    return a;
}
#endif

#endif
