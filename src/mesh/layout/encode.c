/* The table of component types, and an encoder for each instruction set. */
#include "mesh/layout/encode.h"

#include "base/intrinsics.h"
#include "base/math/half.h"

#include <float.h>
#include <math.h>

/* Every processor that has AVX2 has F16C. */
#define FOR_F16C PL_FOR_X86("avx2,f16c,popcnt")

#define HALF_OVERFLOW 65520.0F /* from here on, the nearest is infinity */

const pl_component_kind *pl_component_kind_of(plinth_component_type type) {
    static const pl_component_kind kinds[] = {
        [PLINTH_FLOAT32] = {"FLOAT32", 4, false, -FLT_MAX, FLT_MAX, 0},
        [PLINTH_FLOAT16] = {"FLOAT16", 2, false, -PL_LARGEST_HALF, PL_LARGEST_HALF, 0},
        [PLINTH_SNORM8] = {"SNORM8", 1, false, -1, 1, INT8_MAX},
        [PLINTH_UNORM8] = {"UNORM8", 1, false, 0, 1, UINT8_MAX},
        [PLINTH_SNORM16] = {"SNORM16", 2, false, -1, 1, INT16_MAX},
        [PLINTH_UNORM16] = {"UNORM16", 2, false, 0, 1, UINT16_MAX},
        [PLINTH_SNORM_10_10_10_2] = {"SNORM_10_10_10_2", 4, true, -1, 1, 511},
        [PLINTH_UNORM_10_10_10_2] = {"UNORM_10_10_10_2", 4, true, 0, 1, 1023},
        [PLINTH_UINT8] = {"UINT8", 1, false, 0, UINT8_MAX, 1},
        [PLINTH_UINT16] = {"UINT16", 2, false, 0, UINT16_MAX, 1},
    };
    return (size_t)type < PL_COUNT_OF(kinds) ? &kinds[type] : NULL;
}

pl_encoder pl_make_encoder(plinth_component_type type, uint32_t signed_count, pl_cpu cpu) {
    const pl_component_kind *kind = pl_component_kind_of(type);
    bool is_unsigned = kind->low == 0;
    pl_encoder encoder = {.type = type, .cpu = cpu};
    for (uint32_t i = 0; i < 4; i++) {
        double one = kind->packed && i == 3 ? (is_unsigned ? 3 : 1) : kind->one;
        encoder.bias[i] = is_unsigned && i < signed_count ? one / 2 : 0;
        encoder.scale[i] = one - encoder.bias[i];
        encoder.least[i] = one * kind->low;
        encoder.most[i] = one * kind->high;
    }
    return encoder;
}

/* ---- Halves -------------------------------------------------------------------------------- */

#if PL_X86
FOR_F16C static size_t make_halves_f16c(const float *values, size_t count, uint16_t *halves) {
    const __m128 sign = _mm_set1_ps(-0.0F);
    size_t clamped = 0;
    for (size_t i = 0; i < 4 * count; i += 4) {
        __m128 value = _mm_loadu_ps(values + i);
        int past =
            _mm_movemask_ps(_mm_cmpge_ps(_mm_andnot_ps(sign, value), _mm_set1_ps(HALF_OVERFLOW)));
        if (PL_UNLIKELY(past)) {
            clamped += (size_t)_mm_popcnt_u32((unsigned)past);
            value = _mm_min_ps(value, _mm_set1_ps(PL_LARGEST_HALF));
            value = _mm_max_ps(value, _mm_set1_ps(-PL_LARGEST_HALF));
        }
        _mm_storel_epi64((void *)(halves + i), _mm_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
    }
    return clamped;
}
#elif PL_ARM
static PL_NOINLINE size_t make_halves_neon(const float *values, size_t count, uint16_t *halves) {
    const uint32x4_t sign = vdupq_n_u32(1U << 31);
    uint32x4_t clamped = vdupq_n_u32(0);
    for (size_t i = 0; i < 4 * count; i += 4) {
        float32x4_t value = vld1q_f32(values + i);
        /* A comparison that holds gives -1. */
        clamped = vsubq_u32(clamped, vcageq_f32(value, vdupq_n_f32(HALF_OVERFLOW)));
        float32x4_t size = vminnmq_f32(vabsq_f32(value), vdupq_n_f32(PL_LARGEST_HALF));
        vst1_u16(halves + i, vreinterpret_u16_f16(vcvt_f16_f32(vbslq_f32(sign, value, size))));
    }
    return vaddvq_u32(clamped);
}
#endif

static size_t make_halves(const pl_encoder *encoder, const float *values, size_t count,
                          uint16_t *halves) {
#if PL_X86
    if (encoder->cpu >= PL_CPU_AVX2) {
        return make_halves_f16c(values, count, halves);
    }
#elif PL_ARM
    if (encoder->cpu == PL_CPU_NEON) {
        return make_halves_neon(values, count, halves);
    }
#else
    (void)encoder;
#endif
    size_t clamped = 0;
    for (size_t i = 0; i < 4 * count; i++) {
        clamped += fabsf(values[i]) >= HALF_OVERFLOW;
        halves[i] = pl_half_from_float(values[i]);
    }
    return clamped;
}

/* ---- Integers ------------------------------------------------------------------------------ */

/* In doubles, where the product is exact, so that it is rounded only once. */
static inline int32_t integer_of(const pl_encoder *encoder, size_t component, float value,
                                 size_t *clamped) {
    double exact = value * encoder->scale[component] + encoder->bias[component];
    double within = PL_MAX(PL_MIN(exact, encoder->most[component]), encoder->least[component]);
    *clamped += fabs(exact - within) > 0.5;
    return (int32_t)lrint(within);
}

#if PL_X86
PL_FOR_AVX2 static size_t make_integers_avx2(const pl_encoder *encoder, const float *values,
                                             size_t count, int32_t *integers) {
    const __m256d scale = _mm256_loadu_pd(encoder->scale), bias = _mm256_loadu_pd(encoder->bias);
    const __m256d least = _mm256_loadu_pd(encoder->least), most = _mm256_loadu_pd(encoder->most);
    size_t clamped = 0;
    for (size_t i = 0; i < 4 * count; i += 4) {
        __m256d value = _mm256_cvtps_pd(_mm_loadu_ps(values + i));
        __m256d exact = _mm256_add_pd(_mm256_mul_pd(value, scale), bias);
        __m256d within = _mm256_max_pd(_mm256_min_pd(exact, most), least);
        __m256d moved = _mm256_andnot_pd(_mm256_set1_pd(-0.0), _mm256_sub_pd(exact, within));
        int past = _mm256_movemask_pd(_mm256_cmp_pd(moved, _mm256_set1_pd(0.5), _CMP_GT_OQ));
        clamped += (size_t)_mm_popcnt_u32((unsigned)past);
        _mm_storeu_si128((void *)(integers + i), _mm256_cvtpd_epi32(within));
    }
    return clamped;
}
#elif PL_ARM
static PL_NOINLINE size_t make_integers_neon(const pl_encoder *encoder, const float *values,
                                             size_t count, int32_t *integers) {
    const float64x2x2_t scale = vld1q_f64_x2(encoder->scale), bias = vld1q_f64_x2(encoder->bias);
    const float64x2x2_t least = vld1q_f64_x2(encoder->least), most = vld1q_f64_x2(encoder->most);
    uint64x2_t clamped = vdupq_n_u64(0);
    for (size_t i = 0; i < 4 * count; i += 4) {
        PL_UNROLLED
        for (size_t pair = 0; pair < 2; pair++) {
            float64x2_t value = vcvt_f64_f32(vld1_f32(values + i + 2 * pair));
            float64x2_t exact = vaddq_f64(vmulq_f64(value, scale.val[pair]), bias.val[pair]);
            float64x2_t within = vmaxq_f64(vminnmq_f64(exact, most.val[pair]), least.val[pair]);
            clamped = vsubq_u64(clamped, vcgtq_f64(vabdq_f64(exact, within), vdupq_n_f64(0.5)));
            vst1_s32(integers + i + 2 * pair, vmovn_s64(vcvtnq_s64_f64(within)));
        }
    }
    return vaddvq_u64(clamped);
}
#endif

static size_t make_integers(const pl_encoder *encoder, const float *values, size_t count,
                            int32_t *integers) {
#if PL_X86
    if (encoder->cpu >= PL_CPU_AVX2) {
        return make_integers_avx2(encoder, values, count, integers);
    }
#elif PL_ARM
    if (encoder->cpu == PL_CPU_NEON) {
        return make_integers_neon(encoder, values, count, integers);
    }
#endif
    size_t clamped = 0;
    for (size_t i = 0; i < 4 * count; i += 4) {
        for (size_t component = 0; component < 4; component++) {
            integers[i + component] =
                integer_of(encoder, component, values[i + component], &clamped);
        }
    }
    return clamped;
}

static void narrow(const pl_component_kind *kind, const uint32_t *integers, size_t count,
                   pl_batch *out) {
    if (kind->packed) {
        for (size_t i = 0; i < 4 * count; i += 4) {
            const uint32_t *value = integers + i;
            out->packed[i / 4] = (value[0] & 1023) | (value[1] & 1023) << 10 |
                                 (value[2] & 1023) << 20 | value[3] << 30;
        }
    } else if (kind->size == 2) {
        for (size_t i = 0; i < 4 * count; i++) {
            out->shorts[i] = (uint16_t)integers[i];
        }
    } else {
        for (size_t i = 0; i < 4 * count; i++) {
            out->bytes[i] = (uint8_t)integers[i];
        }
    }
}

/* ---- Either -------------------------------------------------------------------------------- */

size_t pl_encode(const pl_encoder *encoder, const float *values, size_t count, pl_batch *out) {
    if (encoder->type == PLINTH_FLOAT16) {
        return make_halves(encoder, values, count, out->shorts);
    }
    int32_t integers[PL_BATCH_SIZE * 4];
    size_t clamped = make_integers(encoder, values, count, integers);
    narrow(pl_component_kind_of(encoder->type), (const uint32_t *)integers, count, out);
    return clamped;
}

bool pl_round_as_stored(const pl_encoder *encoder, uint32_t component, float *value) {
    size_t clamped = 0;
    if (encoder->type == PLINTH_FLOAT16) {
        clamped = fabsf(*value) >= HALF_OVERFLOW;
        *value = pl_float_from_half(pl_half_from_float(*value));
    } else if (encoder->type != PLINTH_FLOAT32) {
        int32_t stored = integer_of(encoder, component, *value, &clamped);
        *value = (float)((stored - encoder->bias[component]) / encoder->scale[component]);
    }
    return clamped == 0;
}
