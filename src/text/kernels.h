/* The scans as each instruction set implements them. Unlike the functions of scan.h, a kernel may
 * stop in the middle of a line. */
#ifndef PL_TEXT_KERNELS_H
#define PL_TEXT_KERNELS_H

#include "text/scan.h"

typedef struct pl_scan_kernels {
    void (*floats)(pl_scan *scan, float *numbers);
    void (*integers)(pl_scan *scan, int32_t *numbers);
} pl_scan_kernels;

/* For each value of a byte, the places of its set bits, a byte each with the lowest first. The last
 * item lets any be read with 16 bytes. */
extern const uint64_t pl_places_of_bits[257];

extern const pl_scan_kernels pl_scalar_kernels;
extern const pl_scan_kernels pl_simd128_kernels;
extern const pl_scan_kernels pl_neon_kernels;
extern const pl_scan_kernels pl_avx2_kernels;
extern const pl_scan_kernels pl_avx512_kernels;

#endif
