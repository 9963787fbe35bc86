/* The vector intrinsics of the architecture being built for.
 *
 * To MSVC a vector is a struct, so kernels use intrinsics alone on it: no operators, subscripts,
 * casts or braces. tests/platforms/compilers/ checks that. */
#ifndef PL_BASE_INTRINSICS_H
#define PL_BASE_INTRINSICS_H

#include "base/cpu.h"

#if PL_X86
#include <immintrin.h>
/* Standing in for MSVC, clang leaves out the sets that the command line doesn't name. */
#if defined(__clang__) && defined(_MSC_VER)
#include <smmintrin.h>

#include <avxintrin.h>

#include <avx2intrin.h>
#include <avx512fintrin.h>
#include <bmi2intrin.h>
#include <bmiintrin.h>
#include <f16cintrin.h>
#include <lzcntintrin.h>

#include <avx512bwintrin.h>
#include <avx512dqintrin.h>
#include <avx512vlintrin.h>

#include <avx512vbmi2intrin.h>
#include <avx512vbmiintrin.h>
#include <avx512vlbwintrin.h>
#include <avx512vldqintrin.h>
#endif
#elif PL_ARM
#include <arm_neon.h>
#elif PL_WASM
#include <wasm_simd128.h>
#endif

/* Keeps the optimizer from knowing a variable's value. `registers` is GNU C's name for its kind. */
#if PL_GNU_C
#define PL_HIDE_VALUE(variable, registers) __asm__("" : "+" registers(variable))
#else
#define PL_HIDE_VALUE(variable, registers) ((void)0)
#endif

/* One instruction, which an x86 processor may lack outside of a kernel. */
#if PL_GNU_C
#define pl_kernel_count_bits(bits) ((unsigned)__builtin_popcountll(bits))
#elif PL_X86
#define pl_kernel_count_bits(bits) ((unsigned)_mm_popcnt_u64(bits))
#elif PL_ARM
#define pl_kernel_count_bits(bits) ((unsigned)vaddv_u8(vcnt_u8(vcreate_u8(bits))))
#endif

#endif
