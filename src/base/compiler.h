/* Hints that each compiler spells in its own way, and the smallest shared helpers. */
#ifndef PL_BASE_COMPILER_H
#define PL_BASE_COMPILER_H

#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
/* For a hot function whose callers pass constants, so that each gets a copy fitted to them. */
#if defined(__OPTIMIZE_SIZE__) || !defined(__OPTIMIZE__)
#define PL_SPECIALIZED static inline
#else
#define PL_SPECIALIZED static inline __attribute__((always_inline))
#endif
#define PL_NOINLINE __attribute__((noinline))
#define PL_UNROLLED _Pragma("GCC unroll 32")
#define PL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PL_PREFETCH(address) __builtin_prefetch(address)
#if defined(__MINGW32__) && !defined(__clang__) /* where "printf" means one without %zu */
#define PL_PRINTF(format_at, values_at) __attribute__((format(gnu_printf, format_at, values_at)))
#else
#define PL_PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#endif
#else
#include <intrin.h>
#define PL_SPECIALIZED static __forceinline
#define PL_NOINLINE __declspec(noinline)
#define PL_UNROLLED
#define PL_LIKELY(condition) (condition)
#define PL_UNLIKELY(condition) (condition)
#define PL_PREFETCH(address) ((void)(address))
#define PL_PRINTF(format_at, values_at)
#endif

#define PL_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PL_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Stands for "no element" wherever a 32-bit index is expected. */
#define PL_NONE UINT32_MAX

/* The place of the lowest set bit. `bits` must not be zero. */
static inline unsigned pl_lowest_bit(uint64_t bits) {
#if defined(__GNUC__)
    return (unsigned)__builtin_ctzll(bits);
#else
    unsigned long place;
    _BitScanForward64(&place, bits);
    return place;
#endif
}

/* Written out, since it then folds for a constant and needs no instruction that may be missing. */
static inline uint32_t pl_count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
}

/* Eight bytes from any address, the first in the lowest bits: all targets are little-endian. */
static inline uint64_t pl_load_u64(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

#endif
