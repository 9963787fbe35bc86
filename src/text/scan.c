#include "text/kernels.h"

/* Each macro lists the values without its bit, and then those with it. */
#define FROM_BIT_0(higher) (higher), (higher) << 8
#define FROM_BIT_1(higher) FROM_BIT_0(higher), FROM_BIT_0((higher) << 8 | 1)
#define FROM_BIT_2(higher) FROM_BIT_1(higher), FROM_BIT_1((higher) << 8 | 2)
#define FROM_BIT_3(higher) FROM_BIT_2(higher), FROM_BIT_2((higher) << 8 | 3)
#define FROM_BIT_4(higher) FROM_BIT_3(higher), FROM_BIT_3((higher) << 8 | 4)
#define FROM_BIT_5(higher) FROM_BIT_4(higher), FROM_BIT_4((higher) << 8 | 5)
#define FROM_BIT_6(higher) FROM_BIT_5(higher), FROM_BIT_5((higher) << 8 | 6)
const uint64_t pl_places_of_bits[257] = {FROM_BIT_6((uint64_t)0), FROM_BIT_6((uint64_t)7)};

static const pl_scan_kernels *kernels_for(pl_cpu cpu) {
    switch (cpu) {
#if PL_X86
    case PL_CPU_AVX512: return &pl_avx512_kernels;
    case PL_CPU_AVX2: return &pl_avx2_kernels;
#elif PL_ARM
    case PL_CPU_NEON: return &pl_neon_kernels;
#elif PL_WASM
    case PL_CPU_SIMD128: return &pl_simd128_kernels;
#endif
    default: return &pl_scalar_kernels;
    }
}

static size_t size_of_whole_lines(const char *text, size_t size) {
    while (size > 0 && text[size - 1] != '\n') {
        size--;
    }
    return size;
}

static void drop_partial_line(pl_scan *scan) {
    scan->size = size_of_whole_lines(scan->text, scan->size);
    scan->outline_size = size_of_whole_lines(scan->outline, scan->outline_size);
}

void pl_scan_floats(pl_cpu cpu, pl_scan *scan, float *numbers) {
    kernels_for(cpu)->floats(scan, numbers);
    drop_partial_line(scan);
}

void pl_scan_integers(pl_cpu cpu, pl_scan *scan, int32_t *numbers) {
    kernels_for(cpu)->integers(scan, numbers);
    drop_partial_line(scan);
}

/* How many bytes agree, at least up to `size`. It may read and count up to seven more. */
static size_t count_same_bytes(const char *a, const char *b, size_t size) {
    size_t same = 0;
    for (; same < size; same += 8) {
        uint64_t difference = pl_load_u64(a + same) ^ pl_load_u64(b + same);
        if (difference) {
            return same + pl_lowest_bit(difference) / 8;
        }
    }
    return same;
}

size_t pl_count_repeats(const char *outline, size_t size, size_t period) {
    /* It repeats for as long as it equals itself shifted by the period. A run that is not short is
     * usually long, and memcmp gets through that fastest. */
    enum {
        SHORT = 64,
        STRIDE = 512
    };
    const char *shifted = outline + period;
    size_t limit = size - period;
    size_t same = count_same_bytes(outline, shifted, PL_MIN(limit, SHORT));
    if (same == SHORT) {
        while (same + STRIDE <= limit && memcmp(outline + same, shifted + same, STRIDE) == 0) {
            same += STRIDE;
        }
        same += count_same_bytes(outline + same, shifted + same, PL_MAX(limit, same) - same);
    }
    return 1 + PL_MIN(same, limit) / PL_MAX(period, 1);
}
