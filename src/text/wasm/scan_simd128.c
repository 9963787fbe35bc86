/* The scans with WebAssembly's SIMD128. A window is four vectors. As with AVX2, each number is
 * loaded into its lane from the text, here two to a vector. */
#include "base/intrinsics.h"
#include "text/kernels.h"

#if PL_WASM

#define KERNEL PL_SPECIALIZED
#define KERNEL_ENTRY static

typedef struct window {
    v128_t parts[4];
} window;

KERNEL window load_window(const char *text) {
    return (window){{wasm_v128_load(text), wasm_v128_load(text + 16), wasm_v128_load(text + 32),
                     wasm_v128_load(text + 48)}};
}

KERNEL v128_t each_byte(char c) {
    return wasm_i8x16_splat(c);
}

KERNEL uint64_t mask_of(v128_t matches, int part) {
    return (uint64_t)(uint32_t)wasm_i8x16_bitmask(matches) << 16 * part;
}

KERNEL uint64_t bytes_equal(window bytes, char c) {
    uint64_t mask = 0;
    PL_UNROLLED
    for (int i = 0; i < 4; i++) {
        mask |= mask_of(wasm_i8x16_eq(bytes.parts[i], each_byte(c)), i);
    }
    return mask;
}

/* Signed bytes compare fastest on x86, so `first` is moved to the lowest of those. */
KERNEL v128_t lie_from_to(v128_t bytes, char first, char end) {
    return wasm_i8x16_gt(each_byte((char)(INT8_MIN + end - first)),
                         wasm_i8x16_add(bytes, each_byte((char)(0x80 - first))));
}

KERNEL uint64_t bytes_from_to(window bytes, char first, char end) {
    uint64_t mask = 0;
    PL_UNROLLED
    for (int i = 0; i < 4; i++) {
        mask |= mask_of(lie_from_to(bytes.parts[i], first, end), i);
    }
    return mask;
}

KERNEL bool has_minus_or_foreign(window bytes, char letter) {
    v128_t found = each_byte(0);
    PL_UNROLLED
    for (int i = 0; i < 4; i++) {
        v128_t high = wasm_u8x16_add_sat(bytes.parts[i], each_byte(0x7F - '9'));
        found |= wasm_v128_andnot(high, wasm_i8x16_eq(bytes.parts[i], each_byte(letter))) |
                 wasm_i8x16_eq(bytes.parts[i], each_byte('-'));
    }
    return wasm_i8x16_bitmask(found) != 0;
}

/* The place of the lowest bit, which it clears; 64 if there is none. */
KERNEL size_t take_place(uint64_t *bits) {
    size_t place = *bits ? pl_lowest_bit(*bits) : 64;
    *bits &= *bits - 1;
    return place;
}

/* Packs eight bytes at a time. */
KERNEL void write_outline(window bytes, const char *text, uint64_t kept, char *out) {
    (void)bytes;
    PL_UNROLLED
    for (size_t i = 0; i < 8; i++, kept >>= 8) {
        v128_t places = wasm_v128_load64_zero(&pl_places_of_bits[kept & 0xFF]);
        v128_t eight = wasm_v128_load64_zero(text + 8 * i);
        wasm_v128_store64_lane(out, wasm_i8x16_swizzle(eight, places), 0);
        out += __builtin_popcount(kept & 0xFF);
    }
}

#include "text/scan_windows.h"

/* Two lanes of digits, each cleared from its first non-digit on and joined into two numbers of
 * four digits. The weights say which end is the more significant. */
KERNEL v128_t convert_lanes(v128_t bytes, int16_t digit_weights, int32_t pair_weights) {
    v128_t others = ~lie_from_to(bytes, '0', '9' + 1);
    v128_t before_others = wasm_v128_andnot(wasm_i64x2_add(others, each_byte(-1)), others);
    v128_t digits = bytes & each_byte(0x0F) & before_others;
    v128_t pairs = wasm_u16x8_shr(wasm_i16x8_mul(digits, wasm_i16x8_splat(digit_weights)), 8);
    return wasm_i32x4_dot_i16x8(pairs, wasm_i32x4_splat(pair_weights));
}

/* `bytes` holds the eight before each number's end or point. */
KERNEL v128_t convert_backwards(v128_t bytes) {
    v128_t reversed =
        wasm_i8x16_shuffle(bytes, bytes, 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8);
    return convert_lanes(reversed, 1 << 8 | 10, 1 | 100 << 16);
}

KERNEL v128_t convert_forwards(v128_t bytes) {
    return convert_lanes(bytes, 10 << 8 | 1, 100 | 1 << 16);
}

/* `bytes` holds the eight from each number's point on. A dot counts as a leading zero. */
KERNEL v128_t convert_from_points(v128_t bytes) {
    v128_t dots = wasm_i8x16_eq(bytes, each_byte('.'));
    return convert_forwards(wasm_i8x16_add(bytes, dots & each_byte('0' - '.')));
}

/* The eight bytes at each of the next two places. */
KERNEL v128_t load_two(const char *text, uint64_t *places) {
    v128_t first = wasm_v128_load64_zero(text + take_place(places));
    return wasm_i64x2_shuffle(first, wasm_v128_load64_zero(text + take_place(places)), 0, 2);
}

#define BACKWARDS (1 | 10000 << 16)
#define FORWARDS (10000 | 1 << 16)

KERNEL v128_t join_fours(v128_t first, v128_t second, v128_t weights) {
    return wasm_i32x4_dot_i16x8(wasm_i16x8_narrow_i32x4(first, second), weights);
}

/* The magnitudes of the next two numbers, in the low half. */
KERNEL v128_t convert_two_floats(const char *text, uint64_t *points) {
    uint64_t again = *points;
    v128_t both = join_fours(convert_backwards(load_two(text - 8, &again)),
                             convert_from_points(load_two(text, points)),
                             wasm_i32x4_make(BACKWARDS, BACKWARDS, FORWARDS, FORWARDS));
    v128_t wholes = wasm_f64x2_convert_low_i32x4(both);
    v128_t fractions = wasm_f64x2_convert_low_i32x4(wasm_i64x2_shuffle(both, both, 1, 1));
    return wasm_f32x4_demote_f64x2_zero(
        wasm_f64x2_add(wholes, wasm_f64x2_mul(fractions, wasm_f64x2_splat(1e-7))));
}

KERNEL uint32_t bits_at(uint64_t bits, uint64_t places) {
    uint32_t found = 0;
    for (bits &= places; bits; bits &= bits - 1) {
        found |= 1U << count_bits(places & (bits - 1) & ~bits);
    }
    return found;
}

/* All ones in the lanes of those of the next four numbers that start with a minus. */
KERNEL v128_t find_four_minuses(const char *text, uint64_t *starts) {
    v128_t first = load_two(text, starts);
    v128_t leads = wasm_i32x4_shuffle(first, load_two(text, starts), 0, 2, 4, 6);
    return wasm_i32x4_eq(leads & wasm_i32x4_splat(0xFF), wasm_i32x4_splat('-'));
}

KERNEL void convert_floats(window bytes, const char *text, const plain_floats *plain, float *out) {
    (void)bytes;
    uint64_t points = plain->points;
    uint64_t starts = plain->starts;
    do {
        v128_t first = convert_two_floats(text, &points);
        v128_t sizes = wasm_i64x2_shuffle(first, convert_two_floats(text, &points), 0, 2);
        v128_t signs =
            plain->minuses ? wasm_i32x4_shl(find_four_minuses(text, &starts), 31) : each_byte(0);
        wasm_v128_store(out, sizes | signs);
        out += 4;
    } while (points);
}

KERNEL void convert_integers(window bytes, const char *text, const plain_integers *plain,
                             int32_t *out) {
    (void)bytes;
    uint64_t ends = plain->ends;
    int32_t *next = out;
    do {
        for (int half = 0; half < 2; half++, next += 4) {
            v128_t first = convert_backwards(load_two(text - 8, &ends));
            v128_t second = convert_backwards(load_two(text - 8, &ends));
            wasm_v128_store(next, join_fours(first, second, wasm_i32x4_splat(BACKWARDS)));
        }
    } while (ends);
    for (uint64_t left = plain->negative_ends & plain->ends; left; left &= left - 1) {
        int32_t *number = out + count_bits(plain->ends & (left - 1) & ~left);
        *number = -*number;
    }
}

KERNEL void convert_fractions(window bytes, const char *text, uint64_t digits, uint64_t starts,
                              int32_t *out) {
    (void)bytes;
    (void)digits;
    for (int half = 0; half < 2; half++, out += 4) {
        v128_t first = convert_forwards(load_two(text, &starts));
        v128_t second = convert_forwards(load_two(text, &starts));
        wasm_v128_store(out, join_fours(first, second, wasm_i32x4_splat(FORWARDS)));
    }
}

const pl_scan_kernels pl_simd128_kernels = {scan_floats, scan_integers};
#endif
