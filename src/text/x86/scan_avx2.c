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

/* GCC 12 rebuilds a broadcast constant at each use, unless it can't see what is in it. */
KERNEL __m256i each_byte(char c) {
    __m256i bytes = _mm256_set1_epi8(c);
    PL_HIDE_VALUE(bytes, "x");
    return bytes;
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

/* Each bit of `bits` as a byte. */
KERNEL __m256i bytes_of(uint32_t bits) {
    __m256i which_byte =
        _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303);
    __m256i which_bit = _mm256_set1_epi64x((long long)0x8040201008040201U);
    __m256i spread = _mm256_shuffle_epi8(_mm256_set1_epi32((int)bits), which_byte);
    return _mm256_cmpeq_epi8(_mm256_and_si256(spread, which_bit), which_bit);
}

KERNEL __m256i places_in_each_quarter(uint64_t bits) {
    return _mm256_set1_epi64x((long long)pl_places_of_bits[bits & 0xFF]);
}

/* Packs each eight bytes by themselves, and stores each group where the one before it ends. */
KERNEL char *write_half(__m256i bytes, uint32_t numbers, uint32_t kept, char *out) {
    __m256i marked = _mm256_blendv_epi8(bytes, each_byte(PL_OUTLINE_NUMBER), bytes_of(numbers));
    __m256i places = _mm256_blend_epi32(
        _mm256_blend_epi32(places_in_each_quarter(kept), places_in_each_quarter(kept >> 8), 0x0C),
        _mm256_blend_epi32(places_in_each_quarter(kept >> 16), places_in_each_quarter(kept >> 24),
                           0xC0),
        0xF0);
    __m256i upper_eights = _mm256_setr_epi64x(0, 0x0808080808080808, 0, 0x0808080808080808);
    __m256i packed = _mm256_shuffle_epi8(marked, _mm256_or_si256(places, upper_eights));
    __m128i low = _mm256_castsi256_si128(packed);
    __m128i high = _mm256_extracti128_si256(packed, 1);
    _mm_storel_epi64((__m128i *)out, low);
    _mm_storeh_pi((__m64 *)(out + _mm_popcnt_u32(kept & 0xFF)), _mm_castsi128_ps(low));
    _mm_storel_epi64((__m128i *)(out + _mm_popcnt_u32(kept & 0xFFFF)), high);
    _mm_storeh_pi((__m64 *)(out + _mm_popcnt_u32(kept << 8)), _mm_castsi128_ps(high));
    return out + _mm_popcnt_u32(kept);
}

KERNEL void write_outline(window bytes, uint64_t numbers, uint64_t kept, char *out) {
    out = write_half(bytes.low, (uint32_t)numbers, (uint32_t)kept, out);
    write_half(bytes.high, (uint32_t)(numbers >> 32), (uint32_t)(kept >> 32), out);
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
    __m256i borrowed = _mm256_add_epi64(others, each_byte(-1));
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

/* `bytes` holds the eight from each number's point on. A dot counts as a leading zero. */
KERNEL four_lanes convert_from_points(__m256i bytes) {
    __m256i dots = _mm256_cmpeq_epi8(bytes, each_byte('.'));
    __m256i zeroed = _mm256_add_epi8(bytes, _mm256_and_si256(dots, each_byte('0' - '.')));
    return convert_forwards(zeroed);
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

KERNEL void convert_floats(window bytes, const char *text, const plain_floats *plain, float *out) {
    (void)bytes;
    const int backwards = 1 | 10000 << 16;
    const int forwards = 10000 | 1 << 16;
    __m256i weights = _mm256_set_m128i(_mm_set1_epi32(forwards), _mm_set1_epi32(backwards));
    uint64_t points = plain->points;
    for (int half = 0; half < 2; half++, out += 4) {
        window around = load_around(text, &points);
        four_lanes whole = convert_backwards(around.low);
        four_lanes fraction = convert_from_points(around.high);
        __m256i both = _mm256_madd_epi16(narrow(whole.fours, fraction.fours), weights);
        __m256d wholes = _mm256_cvtepi32_pd(_mm256_castsi256_si128(both));
        __m256d fractions = _mm256_cvtepi32_pd(_mm256_extracti128_si256(both, 1));
        __m256d sizes = _mm256_add_pd(wholes, _mm256_mul_pd(fractions, _mm256_set1_pd(1e-7)));
        __m256d signs = _mm256_castsi256_pd(_mm256_slli_epi64(whole.minus, 63));
        _mm_storeu_ps(out, _mm256_cvtpd_ps(_mm256_or_pd(sizes, signs)));
    }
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
