/* Four floats at a time, for what compilers won't vectorise by themselves. Unlike vector128.h it
 * needs no choice at run time, and has a plain form for processors without vectors.
 *
 * pl_float4_transpose makes rows of columns, and pl_float4_below gives a bit for each a < b. */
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
#define pl_float4_store _mm_storeu_ps
#define pl_float4_plus _mm_add_ps
#define pl_float4_minus _mm_sub_ps
#define pl_float4_times _mm_mul_ps

static inline unsigned pl_float4_below(pl_float4 a, pl_float4 b) {
    return (unsigned)_mm_movemask_ps(_mm_cmplt_ps(a, b));
}

static inline void pl_float4_transpose(pl_float4 rows[4]) {
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
}
#elif defined(__ARM_NEON) || defined(_M_ARM64)
#include <arm_neon.h>

typedef float32x4_t pl_float4;
#define pl_float4_of vdupq_n_f32
#define pl_float4_at vld1q_f32
#define pl_float4_store vst1q_f32
#define pl_float4_plus vaddq_f32
#define pl_float4_minus vsubq_f32
#define pl_float4_times vmulq_f32

static inline unsigned pl_float4_below(pl_float4 a, pl_float4 b) {
    uint32x4_t below = vcltq_f32(a, b);
    return (vgetq_lane_u32(below, 0) & 1) | (vgetq_lane_u32(below, 1) & 2) |
           (vgetq_lane_u32(below, 2) & 4) | (vgetq_lane_u32(below, 3) & 8);
}

static inline void pl_float4_transpose(pl_float4 rows[4]) {
    float32x4x2_t even = vzipq_f32(rows[0], rows[2]);
    float32x4x2_t odd = vzipq_f32(rows[1], rows[3]);
    for (size_t half = 0; half < 2; half++) {
        float32x4x2_t columns = vzipq_f32(even.val[half], odd.val[half]);
        rows[2 * half] = columns.val[0];
        rows[2 * half + 1] = columns.val[1];
    }
}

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

static inline void pl_float4_store(float *values, pl_float4 a) {
    memcpy(values, a.at, sizeof a.at);
}

#define PL_FLOAT4_BY_LANE(name, lane)                                                              \
    static inline pl_float4 name(pl_float4 a, pl_float4 b) {                                       \
        for (int i = 0; i < 4; i++) {                                                              \
            a.at[i] = (lane);                                                                      \
        }                                                                                          \
        return a;                                                                                  \
    }

PL_FLOAT4_BY_LANE(pl_float4_min, PL_MIN(a.at[i], b.at[i]))
PL_FLOAT4_BY_LANE(pl_float4_max, PL_MAX(a.at[i], b.at[i]))
PL_FLOAT4_BY_LANE(pl_float4_plus, a.at[i] + b.at[i])
PL_FLOAT4_BY_LANE(pl_float4_minus, a.at[i] - b.at[i])
PL_FLOAT4_BY_LANE(pl_float4_times, a.at[i] * b.at[i])

static inline unsigned pl_float4_below(pl_float4 a, pl_float4 b) {
    unsigned bits = 0;
    for (int i = 0; i < 4; i++) {
        bits |= (unsigned)(a.at[i] < b.at[i]) << i;
    }
    return bits;
}

static inline void pl_float4_transpose(pl_float4 rows[4]) {
    const pl_float4 old[4] = {rows[0], rows[1], rows[2], rows[3]};
    for (int i = 0; i < 4; i++) {
        rows[i] = (pl_float4){{old[0].at[i], old[1].at[i], old[2].at[i], old[3].at[i]}};
    }
}
#endif

#endif
