/* Hints that each compiler spells in its own way, and the smallest shared helpers. */
#ifndef PL_BASE_COMPILER_H
#define PL_BASE_COMPILER_H

#include <stdint.h>
#include <string.h>

/* GCC and clang speak GNU C, and MSVC doesn't. With PL_PLAIN_C, clang takes MSVC's branches. */
#if (defined(__GNUC__) || defined(__clang__)) && !defined(PL_PLAIN_C)
#define PL_GNU_C 1
#else
#define PL_GNU_C 0
#endif

#if PL_GNU_C
/* For a hot function whose callers pass constants, so that each gets a copy fitted to them. */
#if defined(__OPTIMIZE_SIZE__) || !defined(__OPTIMIZE__)
#define PL_SPECIALIZED static inline
#else
#define PL_SPECIALIZED static inline __attribute__((always_inline))
#endif
#define PL_NOINLINE __attribute__((noinline))
#define PL_THREAD_LOCAL _Thread_local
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
#define PL_THREAD_LOCAL __declspec(thread)
#define PL_UNROLLED
#define PL_LIKELY(condition) (condition)
#define PL_UNLIKELY(condition) (condition)
#ifdef _M_X64
#define PL_PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define PL_PREFETCH(address) ((void)(address))
#endif
#define PL_PRINTF(format_at, values_at)
#endif

#if defined(__SANITIZE_ADDRESS__)
#define PL_SANITIZING_ADDRESSES
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define PL_SANITIZING_ADDRESSES
#endif
#endif

#define PL_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PL_MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, as qsort wants it. */
#define PL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline uint64_t pl_round_up(uint64_t size, uint64_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

/* Stands for "no element" wherever a 32-bit index is expected. */
#define PL_NONE UINT32_MAX

/* The place of the lowest set bit. `bits` must not be zero. */
static inline unsigned pl_lowest_bit(uint64_t bits) {
#if PL_GNU_C
    return (unsigned)__builtin_ctzll(bits);
#elif defined(_WIN64)
    unsigned long place;
    _BitScanForward64(&place, bits);
    return place;
#else
    unsigned long place;
    unsigned skipped = (uint32_t)bits ? 0 : 32;
    _BitScanForward(&place, (uint32_t)(bits >> skipped));
    return skipped + place;
#endif
}

/* The place of the highest set bit. `bits` must not be zero. */
static inline unsigned pl_highest_bit(uint64_t bits) {
#if PL_GNU_C
    return 63 - (unsigned)__builtin_clzll(bits);
#elif defined(_WIN64)
    unsigned long place;
    _BitScanReverse64(&place, bits);
    return place;
#else
    unsigned long place;
    unsigned skipped = bits >> 32 ? 32 : 0;
    _BitScanReverse(&place, (uint32_t)(bits >> skipped));
    return skipped + place;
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

static inline uint32_t pl_load_u32(const void *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline uint16_t pl_load_u16(const void *bytes) {
    uint16_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

#endif
