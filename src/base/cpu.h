/* Which vector instructions a load uses. Code for them is marked function by function, so one
 * binary runs on every processor of its architecture. */
#ifndef PL_BASE_CPU_H
#define PL_BASE_CPU_H

#include <plinth/plinth.h>

/* From the narrowest to the widest. */
typedef enum pl_cpu {
    PL_CPU_SCALAR,
    PL_CPU_SIMD128,
    PL_CPU_NEON,
    PL_CPU_AVX2,
    PL_CPU_AVX512
} pl_cpu;

#if defined(__x86_64__) && defined(__GNUC__) && !defined(PL_NO_VECTORS)
#define PL_X86 1
#define PL_FOR_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
#define PL_FOR_AVX512                                                                              \
    __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl,"         \
                          "avx512vbmi,avx512vbmi2")))
#else
#define PL_X86 0
#define PL_FOR_AVX2
#endif

/* Every 64-bit ARM processor has NEON, so its code needs no mark. */
#if defined(__aarch64__) && defined(__ARM_NEON) && defined(__GNUC__)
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
