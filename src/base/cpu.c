/* Asks the processor which vector instructions it has. */
#include "base/cpu.h"

#if PL_X86

#include <stdatomic.h>

#ifdef _MSC_VER
#include <intrin.h>

static void read_cpuid(int leaf, uint32_t registers[4]) {
    __cpuidex((int *)registers, leaf, 0);
}

static uint64_t read_xcr0(void) {
    return _xgetbv(0);
}
#else
/* NOLINTNEXTLINE(readability-non-const-parameter): the instruction writes them */
static void read_cpuid(int leaf, uint32_t registers[4]) {
    __asm__("cpuid"
            : "=a"(registers[0]), "=b"(registers[1]), "=c"(registers[2]), "=d"(registers[3])
            : "a"(leaf), "c"(0));
}

static uint64_t read_xcr0(void) {
    uint32_t low;
    uint32_t high;
    __asm__ __volatile__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (uint64_t)high << 32 | low;
}
#endif

static bool has_all(uint64_t bits, uint64_t wanted) {
    return (bits & wanted) == wanted;
}

/* The bits are those of Intel's manual, under CPUID and XGETBV. */
static pl_cpu ask_processor(void) {
    enum {
        EAX,
        EBX,
        ECX,
        OSXSAVE_AND_AVX = 1 << 27 | 1 << 28,
        BMI_AND_AVX2 = 1 << 3 | 1 << 5 | 1 << 8,
        VBMI_AND_VBMI2 = 1 << 1 | 1 << 6,
        AVX_REGISTERS = 0x06,
        AVX512_REGISTERS = 0xE6
    };
    const uint32_t avx512_f_dq_bw_vl = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31;
    uint32_t highest[4];
    uint32_t basic[4];
    uint32_t extended[4];
    read_cpuid(0, highest);
    read_cpuid(1, basic);
    if (highest[EAX] < 7 || !has_all(basic[ECX], OSXSAVE_AND_AVX)) {
        return PL_CPU_SCALAR;
    }
    read_cpuid(7, extended);
    uint64_t saved = read_xcr0(); /* the registers that the system keeps for each thread */
    if (!has_all(saved, AVX_REGISTERS) || !has_all(extended[EBX], BMI_AND_AVX2)) {
        return PL_CPU_SCALAR;
    }
    bool avx512 = has_all(saved, AVX512_REGISTERS) && has_all(extended[EBX], avx512_f_dq_bw_vl) &&
                  has_all(extended[ECX], VBMI_AND_VBMI2);
    return avx512 ? PL_CPU_AVX512 : PL_CPU_AVX2;
}

/* In a virtual machine, asking takes longer than a small load, and the answer never changes. */
static pl_cpu widest_here(void) {
    static atomic_int answer_plus_one;
    if (atomic_load(&answer_plus_one) == 0) {
        atomic_store(&answer_plus_one, (int)ask_processor() + 1);
    }
    return (pl_cpu)(atomic_load(&answer_plus_one) - 1);
}

#else

static pl_cpu widest_here(void) {
    return PL_ARM ? PL_CPU_NEON : PL_WASM ? PL_CPU_SIMD128 : PL_CPU_SCALAR;
}

#endif

pl_cpu pl_pick_cpu(plinth_simd widest) {
    pl_cpu cpu = widest == PLINTH_SIMD_NONE ? PL_CPU_SCALAR : widest_here();
    return cpu == PL_CPU_AVX512 && widest == PLINTH_SIMD_AVX2 ? PL_CPU_AVX2 : cpu;
}
