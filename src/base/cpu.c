#include "base/cpu.h"

pl_cpu pl_pick_cpu(plinth_simd widest) {
#if PL_X86
    /* A load may be called from a constructor that runs before the compiler's own. */
    __builtin_cpu_init();
    if (widest == PLINTH_SIMD_NONE || !__builtin_cpu_supports("avx2") ||
        !__builtin_cpu_supports("bmi2")) {
        return PL_CPU_SCALAR;
    }
    bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi") &&
                  __builtin_cpu_supports("avx512vbmi2");
    return avx512 && widest != PLINTH_SIMD_AVX2 ? PL_CPU_AVX512 : PL_CPU_AVX2;
#elif PL_ARM
    return widest == PLINTH_SIMD_NONE ? PL_CPU_SCALAR : PL_CPU_NEON;
#elif PL_WASM
    return widest == PLINTH_SIMD_NONE ? PL_CPU_SCALAR : PL_CPU_SIMD128;
#else
    (void)widest;
    return PL_CPU_SCALAR;
#endif
}
