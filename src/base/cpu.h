/* Which vector instructions a load uses. Code for them is marked function by function, so one
 * binary runs on every processor of its architecture. */
#ifndef PL_BASE_CPU_H
#define PL_BASE_CPU_H

#include "base/compiler.h"

#include <plinth/plinth.h>

/* From the narrowest to the widest. */
typedef enum pl_cpu {
    PL_CPU_SCALAR,
    PL_CPU_SIMD128,
    PL_CPU_NEON,
    PL_CPU_AVX2,
    PL_CPU_AVX512
} pl_cpu;

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC) && !defined(PL_NO_VECTORS)
#define PL_X86 1
#else
#define PL_X86 0
#endif

/* MSVC takes any intrinsic in any function. */
#if PL_X86 && (defined(__GNUC__) || defined(__clang__))
#define PL_FOR_X86(features) __attribute__((target(features)))
#else
#define PL_FOR_X86(features)
#endif
#define PL_FOR_AVX2 PL_FOR_X86("avx2,bmi,bmi2,lzcnt,popcnt")
/* LLVM 18 to 21 count 512-bit registers as a feature of their own, which `zig cc` turns off. */
#if defined(__clang__) && __clang_major__ >= 18 && __clang_major__ <= 21 &&                        \
    !defined(__apple_build_version__)
#define PL_EVEX512 ",evex512"
#else
#define PL_EVEX512 ""
#endif
#define PL_FOR_AVX512                                                                              \
    PL_FOR_X86("avx2,bmi,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,"         \
               "avx512vbmi2" PL_EVEX512)

/* Every 64-bit ARM processor has NEON, so its code needs no mark. */
#if (defined(__aarch64__) && defined(__ARM_NEON)) || defined(_M_ARM64)
#define PL_ARM 1
#else
#define PL_ARM 0
#endif

/* A WebAssembly module that has vectors is refused as a whole by an engine that lacks them. */
#ifdef __wasm_simd128__
#define PL_WASM 1
#else
#define PL_WASM 0
#endif

/* The widest that both this processor and the caller allow. */
pl_cpu pl_pick_cpu(plinth_simd widest);

#endif
