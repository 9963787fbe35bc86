/* The scans with AVX2. A window is two registers. AVX2 can't permute bytes across a register, so
 * each number is loaded into its lane from the text. */
#include "base/intrinsics.h"
#include "text/kernels.h"

#if PL_X86

#define KERNEL PL_SPECIALIZED PL_FOR_AVX2
#define KERNEL_ENTRY static PL_FOR_AVX2

typedef struct window {
    __m256i low, high;
} window;

KERNEL window load_window(const char *text) {
    return (window){_mm256_loadu_si256((const __m256i *)text),
                    _mm256_loadu_si256((const __m256i *)text + 1)};
}

/* GCC 12 rebuilds a constant of integers in three instructions, but loads one of floats in one. */
KERNEL __m256i each_word(uint32_t bits) {
    float same_bits;
    memcpy(&same_bits, &bits, sizeof bits);
    __m256 words = _mm256_set1_ps(same_bits);
    PL_HIDE_VALUE(words, "x");
    return _mm256_castps_si256(words);
}

KERNEL __m256i each_byte(char c) {
    return each_word((uint8_t)c * 0x01010101U);
}

KERNEL uint64_t mask_of(__m256i low, __m256i high) {
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

KERNEL uint64_t bytes_equal(window bytes, char c) {
    __m256i wanted = each_byte(c);
    return mask_of(_mm256_cmpeq_epi8(bytes.low, wanted), _mm256_cmpeq_epi8(bytes.high, wanted));
}

/* AVX2 compares only signed bytes, so `first` is moved to the lowest of those. */
KERNEL uint64_t bytes_from_to(window bytes, char first, char end) {
    __m256i shift = each_byte((char)(0x80 - first));
    __m256i limit = each_byte((char)(INT8_MIN + end - first));
    return mask_of(_mm256_cmpgt_epi8(limit, _mm256_add_epi8(bytes.low, shift)),
                   _mm256_cmpgt_epi8(limit, _mm256_add_epi8(bytes.high, shift)));
}

KERNEL __m256i non_digits(__m256i bytes) {
    __m256i digits_lowest = _mm256_add_epi8(bytes, each_byte(0x80 - '0'));
    return _mm256_cmpgt_epi8(digits_lowest, each_byte(INT8_MIN + 9));
}

KERNEL __m256i minus_or_foreign(__m256i bytes, char letter) {
    __m256i high = _mm256_adds_epu8(bytes, each_byte(0x7F - '9'));
    return _mm256_or_si256(_mm256_andnot_si256(_mm256_cmpeq_epi8(bytes, each_byte(letter)), high),
                           _mm256_cmpeq_epi8(bytes, each_byte('-')));
}

KERNEL bool has_minus_or_foreign(window bytes, char letter) {
    return _mm256_movemask_epi8(_mm256_or_si256(minus_or_foreign(bytes.low, letter),
                                                minus_or_foreign(bytes.high, letter))) != 0;
}

/* The place of the lowest bit, which it clears; 64 if there is none. */
KERNEL size_t take_place(uint64_t *bits) {
    size_t place = _tzcnt_u64(*bits);
    *bits &= *bits - 1;
    return place;
}

/* Packs eight bytes at a time. The mask's bytes come from memory, which takes one instruction each.
 */
KERNEL void write_outline(window bytes, const char *text, uint64_t kept, char *out) {
    (void)bytes;
    volatile union {
        uint64_t whole;
        uint8_t bytes[8];
    } mask = {kept};
    PL_UNROLLED
    for (size_t i = 0; i < 8; i++) {
        size_t bits = mask.bytes[i];
        __m128i places = _mm_loadu_si128((const __m128i *)&pl_places_of_bits[bits]);
        __m128i eight = _mm_loadl_epi64((const __m128i *)(text + 8 * i));
        _mm_storel_epi64((__m128i *)out, _mm_shuffle_epi8(eight, places));
        out += _mm_popcnt_u64(bits);
    }
}

#include "text/scan_windows.h"

/* Four lanes of digits, each cleared from its first non-digit on and joined into two numbers of
 * four digits. The weights say which end is the more significant. */
typedef struct four_lanes {
    __m256i fours;
    __m256i minus; /* all ones in the lanes whose first non-digit is a minus */
} four_lanes;

KERNEL four_lanes convert_lanes(__m256i bytes, __m256i digit_weights, __m256i pair_weights) {
    __m256i others = non_digits(bytes);
    __m256i borrowed = _mm256_add_epi64(others, _mm256_set1_epi64x(-1));
    __m256i digits = _mm256_and_si256(_mm256_and_si256(bytes, each_byte(0x0F)),
                                      _mm256_andnot_si256(others, borrowed));
    __m256i first_other = _mm256_andnot_si256(borrowed, others);
    __m256i minus = _mm256_and_si256(first_other, _mm256_cmpeq_epi8(bytes, each_byte('-')));
    return (four_lanes){
        _mm256_madd_epi16(_mm256_maddubs_epi16(digits, digit_weights), pair_weights),
        _mm256_cmpgt_epi64(minus, _mm256_setzero_si256())};
}

/* `bytes` holds the eight before each number's end or point. */
KERNEL four_lanes convert_backwards(__m256i bytes) {
    __m256i reversed =
        _mm256_shuffle_epi8(bytes, _mm256_setr_epi64x(0x0001020304050607, 0x08090A0B0C0D0E0F,
                                                      0x0001020304050607, 0x08090A0B0C0D0E0F));
    return convert_lanes(reversed, _mm256_set1_epi16(1 | 10 << 8),
                         _mm256_set1_epi32(1 | 100 << 16));
}

KERNEL four_lanes convert_forwards(__m256i bytes) {
    return convert_lanes(bytes, _mm256_set1_epi16(10 | 1 << 8), _mm256_set1_epi32(100 | 1 << 16));
}

/* `bytes` holds the eight from each number's point on. A dot becomes a leading zero, and no
 * separator becomes a digit. */
KERNEL four_lanes convert_from_points(__m256i bytes) {
    __m256i first_bytes = _mm256_srli_epi64(each_byte('.' ^ '0'), 56);
    return convert_forwards(_mm256_xor_si256(bytes, first_bytes));
}

/* The 16 bytes around each of the next four places, as the halves before and from them. */
KERNEL window load_around(const char *text, uint64_t *places) {
    __m128i around[4];
    for (int i = 0; i < 4; i++) {
        around[i] = _mm_loadu_si128((const __m128i *)(text + take_place(places) - 8));
    }
    __m256i even = _mm256_set_m128i(around[2], around[0]);
    __m256i odd = _mm256_set_m128i(around[3], around[1]);
    return (window){_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd)};
}

/* Halves the width of every element, and keeps those of `first` before those of `second`. */
KERNEL __m256i narrow(__m256i first, __m256i second) {
    return _mm256_permute4x64_epi64(_mm256_packs_epi32(first, second), _MM_SHUFFLE(3, 1, 2, 0));
}

KERNEL __m128 join_parts(__m128i wholes, __m128i fractions) {
    __m256d scaled = _mm256_mul_pd(_mm256_cvtepi32_pd(fractions), _mm256_set1_pd(1e-7));
    return _mm256_cvtpd_ps(_mm256_add_pd(_mm256_cvtepi32_pd(wholes), scaled));
}

KERNEL void convert_floats(window bytes, const char *text, const plain_floats *plain, float *out) {
    (void)bytes;
    uint64_t points = plain->points;
    window first = load_around(text, &points);
    window second = load_around(text, &points);
    four_lanes first_wholes = convert_backwards(first.low);
    four_lanes second_wholes = convert_backwards(second.low);
    /* Until the end, the numbers are in the order 0 1 4 5 2 3 6 7. */
    __m256i wholes = _mm256_madd_epi16(_mm256_packs_epi32(first_wholes.fours, second_wholes.fours),
                                       each_word(1 | 10000 << 16));
    __m256i fractions =
        _mm256_madd_epi16(_mm256_packs_epi32(convert_from_points(first.high).fours,
                                             convert_from_points(second.high).fours),
                          each_word(10000 | 1 << 16));
    __m256 sizes = _mm256_set_m128(
        join_parts(_mm256_extracti128_si256(wholes, 1), _mm256_extracti128_si256(fractions, 1)),
        join_parts(_mm256_castsi256_si128(wholes), _mm256_castsi256_si128(fractions)));
    __m256i signs =
        _mm256_slli_epi32(_mm256_packs_epi32(first_wholes.minus, second_wholes.minus), 31);
    __m256i numbers = _mm256_or_si256(_mm256_castps_si256(sizes), signs);
    _mm256_storeu_si256((__m256i *)out, _mm256_permute4x64_epi64(numbers, _MM_SHUFFLE(3, 1, 2, 0)));
}

KERNEL void convert_integers(window bytes, const char *text, const plain_integers *plain,
                             int32_t *out) {
    (void)bytes;
    uint64_t ends = plain->ends;
    do {
        four_lanes first = convert_backwards(load_around(text, &ends).low);
        four_lanes second = convert_backwards(load_around(text, &ends).low);
        __m256i numbers = _mm256_madd_epi16(narrow(first.fours, second.fours),
                                            _mm256_set1_epi32(1 | 10000 << 16));
        if (plain->negative_ends) {
            __m256i minus = narrow(first.minus, second.minus);
            numbers = _mm256_sub_epi32(_mm256_xor_si256(numbers, minus), minus);
        }
        _mm256_storeu_si256((__m256i *)out, numbers);
        out += 8;
    } while (ends);
}

KERNEL uint32_t bits_at(uint64_t bits, uint64_t places) {
    return (uint32_t)_pext_u64(bits, places);
}

KERNEL void convert_fractions(window bytes, const char *text, uint64_t digits, uint64_t starts,
                              int32_t *out) {
    (void)bytes;
    (void)digits;
    four_lanes first = convert_forwards(load_around(text, &starts).high);
    four_lanes second = convert_forwards(load_around(text, &starts).high);
    _mm256_storeu_si256((__m256i *)out, _mm256_madd_epi16(narrow(first.fours, second.fours),
                                                          _mm256_set1_epi32(10000 | 1 << 16)));
}

const pl_scan_kernels pl_avx2_kernels = {scan_floats, scan_integers};
#endif
