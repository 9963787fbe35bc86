#include "text/kernels.h"

static const pl_scan_kernels *kernels_for(pl_cpu cpu) {
    switch (cpu) {
#if PL_X86
    case PL_CPU_AVX512: return &pl_avx512_kernels;
    case PL_CPU_AVX2: return &pl_avx2_kernels;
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

size_t pl_count_repeats(const char *outline, size_t size, size_t period) {
    /* It repeats for as long as it equals itself shifted by the period. Most often that is to the
     * end, which memcmp finds fastest. */
    size_t same = size - period;
    if (memcmp(outline, outline + period, same) != 0) {
        for (same = 0; pl_load_u64(outline + same) == pl_load_u64(outline + period + same);) {
            same += 8;
        }
        same +=
            pl_lowest_bit(pl_load_u64(outline + same) ^ pl_load_u64(outline + period + same)) / 8;
    }
    return same < period ? 1 : 1 + same / period;
}
