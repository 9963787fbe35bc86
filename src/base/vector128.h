/* Operations on 128-bit vectors, under one name for x86, NEON and WebAssembly, so that a kernel is
 * written once for all three. Each gives the same bits on all of them, unless a float is a NaN.
 *
 * Mark a function that uses them with PL_FOR_AVX2, and call it unless pl_cpu is PL_CPU_SCALAR. */
#ifndef PL_BASE_VECTOR128_H
#define PL_BASE_VECTOR128_H

#include "base/intrinsics.h"

#define PL_HAS_V128 (PL_X86 || PL_ARM || PL_WASM)

/* PL_V128_AS and PL_V128_FROM change how NEON types a vector's lanes, and PL_V128_PICK takes this
 * processor's spelling of three. */
#if PL_X86
typedef __m128i pl_v128;
#define PL_V128_PICK(x86, neon, wasm) x86
#elif PL_ARM
typedef int8x16_t pl_v128;
#define PL_V128_PICK(x86, neon, wasm) neon
#define PL_V128_AS(lanes, vector) vreinterpretq_##lanes##_s8(vector)
#define PL_V128_FROM(lanes, vector) vreinterpretq_s8_##lanes(vector)
#elif PL_WASM
typedef v128_t pl_v128;
#define PL_V128_PICK(x86, neon, wasm) wasm
#endif

#if PL_HAS_V128

#define PL_V128_FUNCTION PL_SPECIALIZED PL_FOR_AVX2

/* ---- Loads, stores and constants ----------------------------------------------------------- */

PL_V128_FUNCTION pl_v128 pl_v_load(const void *at) {
    return PL_V128_PICK(_mm_loadu_si128(at), vld1q_s8(at), wasm_v128_load(at));
}

PL_V128_FUNCTION void pl_v_store(void *at, pl_v128 a) {
    PL_V128_PICK(_mm_storeu_si128(at, a), vst1q_s8(at, a), wasm_v128_store(at, a));
}

/* The 32-bit lane of this number, which must be a literal. */
#define PL_V_LANE_32(a, lane)                                                                      \
    PL_V128_PICK(_mm_extract_epi32(a, lane), vgetq_lane_s32(PL_V128_AS(s32, a), lane),             \
                 wasm_i32x4_extract_lane(a, lane))

PL_V128_FUNCTION pl_v128 pl_v_each_32(uint32_t bits) {
    return PL_V128_PICK(_mm_set1_epi32((int32_t)bits), PL_V128_FROM(u32, vdupq_n_u32(bits)),
                        wasm_i32x4_splat((int32_t)bits));
}

PL_V128_FUNCTION pl_v128 pl_v_each_8(uint8_t bits) {
    return pl_v_each_32(0x01010101U * bits);
}

PL_V128_FUNCTION pl_v128 pl_v_each_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return pl_v_each_32(bits);
}

/* ---- Lane by lane -------------------------------------------------------------------------- */

#define PL_V128_BINARY(name, x86, neon, lanes, wasm)                                               \
    PL_V128_FUNCTION pl_v128 name(pl_v128 a, pl_v128 b) {                                          \
        return PL_V128_PICK(                                                                       \
            x86(a, b),                                                                             \
            PL_V128_FROM(lanes, neon##_##lanes(PL_V128_AS(lanes, a), PL_V128_AS(lanes, b))),       \
            wasm(a, b));                                                                           \
    }

#define PL_V128_FLOATS(name, x86, neon, wasm)                                                      \
    PL_V128_FUNCTION pl_v128 name(pl_v128 a, pl_v128 b) {                                          \
        return PL_V128_PICK(_mm_castps_si128(x86(_mm_castsi128_ps(a), _mm_castsi128_ps(b))),       \
                            PL_V128_FROM(f32, neon(PL_V128_AS(f32, a), PL_V128_AS(f32, b))),       \
                            wasm(a, b));                                                           \
    }

/* NEON shifts right by a negative count. */
#define PL_V128_SHIFT(name, x86, lanes, counts, wasm)                                              \
    PL_V128_FUNCTION pl_v128 name(pl_v128 a, int count) {                                          \
        return PL_V128_PICK(x86(a, count),                                                         \
                            PL_V128_FROM(lanes, vshlq_##lanes(PL_V128_AS(lanes, a), counts)),      \
                            wasm(a, (uint32_t)count));                                             \
    }

PL_V128_BINARY(pl_v_and, _mm_and_si128, vandq, u8, wasm_v128_and)
PL_V128_BINARY(pl_v_or, _mm_or_si128, vorrq, u8, wasm_v128_or)
PL_V128_BINARY(pl_v_xor, _mm_xor_si128, veorq, u8, wasm_v128_xor)
PL_V128_BINARY(pl_v_equal_8, _mm_cmpeq_epi8, vceqq, u8, wasm_i8x16_eq)
PL_V128_BINARY(pl_v_add_8, _mm_add_epi8, vaddq, u8, wasm_i8x16_add)
PL_V128_BINARY(pl_v_add_16, _mm_add_epi16, vaddq, u16, wasm_i16x8_add)
PL_V128_BINARY(pl_v_add_32, _mm_add_epi32, vaddq, u32, wasm_i32x4_add)
PL_V128_BINARY(pl_v_subtract_8, _mm_sub_epi8, vsubq, u8, wasm_i8x16_sub)
PL_V128_BINARY(pl_v_subtract_16, _mm_sub_epi16, vsubq, u16, wasm_i16x8_sub)
PL_V128_BINARY(pl_v_subtract_32, _mm_sub_epi32, vsubq, u32, wasm_i32x4_sub)
PL_V128_BINARY(pl_v_max_signed_32, _mm_max_epi32, vmaxq, s32, wasm_i32x4_max)

PL_V128_FLOATS(pl_v_add_floats, _mm_add_ps, vaddq_f32, wasm_f32x4_add)
PL_V128_FLOATS(pl_v_subtract_floats, _mm_sub_ps, vsubq_f32, wasm_f32x4_sub)
PL_V128_FLOATS(pl_v_multiply_floats, _mm_mul_ps, vmulq_f32, wasm_f32x4_mul)
PL_V128_FLOATS(pl_v_divide_floats, _mm_div_ps, vdivq_f32, wasm_f32x4_div)

PL_V128_SHIFT(pl_v_left_32, _mm_slli_epi32, u32, vdupq_n_s32(count), wasm_i32x4_shl)
PL_V128_SHIFT(pl_v_left_64, _mm_slli_epi64, u64, vdupq_n_s64(count), wasm_i64x2_shl)
PL_V128_SHIFT(pl_v_right_16, _mm_srli_epi16, u16, vdupq_n_s16((int16_t)-count), wasm_u16x8_shr)
PL_V128_SHIFT(pl_v_right_32, _mm_srli_epi32, u32, vdupq_n_s32(-count), wasm_u32x4_shr)
PL_V128_SHIFT(pl_v_right_signed_32, _mm_srai_epi32, s32, vdupq_n_s32(-count), wasm_i32x4_shr)

PL_V128_FUNCTION pl_v128 pl_v_square_roots(pl_v128 a) {
    return PL_V128_PICK(_mm_castps_si128(_mm_sqrt_ps(_mm_castsi128_ps(a))),
                        PL_V128_FROM(f32, vsqrtq_f32(PL_V128_AS(f32, a))), wasm_f32x4_sqrt(a));
}

PL_V128_FUNCTION pl_v128 pl_v_floats_of(pl_v128 integers) {
    return PL_V128_PICK(_mm_castps_si128(_mm_cvtepi32_ps(integers)),
                        PL_V128_FROM(f32, vcvtq_f32_s32(PL_V128_AS(s32, integers))),
                        wasm_f32x4_convert_i32x4(integers));
}

/* The bytes of `a` where `mask` has 0xFF, and those of `b` where it has 0. */
PL_V128_FUNCTION pl_v128 pl_v_select_8(pl_v128 mask, pl_v128 a, pl_v128 b) {
    return PL_V128_PICK(_mm_blendv_epi8(b, a, mask), vbslq_s8(PL_V128_AS(u8, mask), a, b),
                        wasm_v128_bitselect(a, b, mask));
}

/* ---- Across lanes -------------------------------------------------------------------------- */

/* Byte i of the result is a[b[i]], or 0 if b[i] is 0x80 or more. None may be from 16 to 0x7F. */
PL_V128_BINARY(pl_v_look_up, _mm_shuffle_epi8, vqtbl1q, u8, wasm_i8x16_swizzle)

#define PL_WASM_ZIP_8(a, b, i)                                                                     \
    wasm_i8x16_shuffle(a, b, (i), (i) + 16, (i) + 1, (i) + 17, (i) + 2, (i) + 18, (i) + 3,         \
                       (i) + 19, (i) + 4, (i) + 20, (i) + 5, (i) + 21, (i) + 6, (i) + 22, (i) + 7, \
                       (i) + 23)
#define PL_WASM_ZIP_LOW_8(a, b) PL_WASM_ZIP_8(a, b, 0)
#define PL_WASM_ZIP_HIGH_8(a, b) PL_WASM_ZIP_8(a, b, 8)
#define PL_WASM_ZIP_LOW_16(a, b) wasm_i16x8_shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11)
#define PL_WASM_ZIP_HIGH_16(a, b) wasm_i16x8_shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15)
#define PL_WASM_ZIP_LOW_32(a, b) wasm_i32x4_shuffle(a, b, 0, 4, 1, 5)
#define PL_WASM_ZIP_HIGH_32(a, b) wasm_i32x4_shuffle(a, b, 2, 6, 3, 7)
#define PL_WASM_EVEN_32(a, b) wasm_i32x4_shuffle(a, b, 0, 2, 4, 6)
#define PL_WASM_ODD_32(a, b) wasm_i32x4_shuffle(a, b, 1, 3, 5, 7)
#define PL_X86_PICK_32(a, b, lanes)                                                                \
    _mm_castps_si128(_mm_shuffle_ps(_mm_castsi128_ps(a), _mm_castsi128_ps(b), lanes))
#define PL_X86_EVEN_32(a, b) PL_X86_PICK_32(a, b, 0x88)
#define PL_X86_ODD_32(a, b) PL_X86_PICK_32(a, b, 0xDD)

/* The lanes of the low or high halves, in turn: a0 b0 a1 b1, or a2 b2 a3 b3. */
PL_V128_BINARY(pl_v_zip_low_8, _mm_unpacklo_epi8, vzip1q, u8, PL_WASM_ZIP_LOW_8)
PL_V128_BINARY(pl_v_zip_high_8, _mm_unpackhi_epi8, vzip2q, u8, PL_WASM_ZIP_HIGH_8)
PL_V128_BINARY(pl_v_zip_low_16, _mm_unpacklo_epi16, vzip1q, u16, PL_WASM_ZIP_LOW_16)
PL_V128_BINARY(pl_v_zip_high_16, _mm_unpackhi_epi16, vzip2q, u16, PL_WASM_ZIP_HIGH_16)
PL_V128_BINARY(pl_v_zip_low_32, _mm_unpacklo_epi32, vzip1q, u32, PL_WASM_ZIP_LOW_32)
PL_V128_BINARY(pl_v_zip_high_32, _mm_unpackhi_epi32, vzip2q, u32, PL_WASM_ZIP_HIGH_32)

/* a0 a2 b0 b2, and a1 a3 b1 b3. */
PL_V128_BINARY(pl_v_even_32, PL_X86_EVEN_32, vuzp1q, u32, PL_WASM_EVEN_32)
PL_V128_BINARY(pl_v_odd_32, PL_X86_ODD_32, vuzp2q, u32, PL_WASM_ODD_32)

#endif
#endif
