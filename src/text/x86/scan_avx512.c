/* The scans with AVX-512 VBMI2. A window is one register, and a byte permute gives each of eight
 * numbers a 64-bit lane. */
#include "base/intrinsics.h"
#include "text/kernels.h"

#if PL_X86

#define KERNEL PL_SPECIALIZED PL_FOR_AVX512
#define KERNEL_ENTRY static PL_FOR_AVX512

typedef __m512i window;

KERNEL window load_window(const char *text) {
    return _mm512_loadu_si512(text);
}

/* GCC 12 rebuilds a broadcast constant at each use, unless it can't see what is in it. */
KERNEL __m512i each_byte(char c) {
    __m512i bytes = _mm512_set1_epi8(c);
    PL_HIDE_VALUE(bytes, "v");
    return bytes;
}

/* Left alone, GCC does half of the arithmetic on masks in mask registers, and moving them back and
 * forth takes the ports that the vector work needs. */
KERNEL uint64_t as_integer(uint64_t mask) {
    PL_HIDE_VALUE(mask, "r");
    return mask;
}

KERNEL uint64_t bytes_equal(window bytes, char c) {
    return as_integer(_mm512_cmpeq_epi8_mask(bytes, each_byte(c)));
}

KERNEL uint64_t bytes_from_to(window bytes, char first, char end) {
    __m512i past_first = _mm512_sub_epi8(bytes, each_byte(first));
    return as_integer(_mm512_cmplt_epu8_mask(past_first, each_byte((char)(end - first))));
}

KERNEL bool has_minus_or_foreign(window bytes, char letter) {
    __mmask64 high = _mm512_cmpgt_epu8_mask(bytes, each_byte('9'));
    return !_kortestz_mask64_u8(_mm512_mask_cmpneq_epi8_mask(high, bytes, each_byte(letter)),
                                _mm512_cmpeq_epi8_mask(bytes, each_byte('-')));
}

/* Moves the kept bytes to the front, with zeros after them. On AMD's processors the instruction's
 * own zeroing form waits for its register's old value, which would chain each window to the last.
 */
KERNEL __m512i compress(__m512i bytes, uint64_t kept) {
    return _mm512_mask_compress_epi8(each_byte(0), kept, bytes);
}

KERNEL void write_outline(window bytes, const char *text, uint64_t kept, char *out) {
    (void)text;
    _mm512_storeu_si512(out, compress(bytes, kept));
}

#include "text/scan_windows.h"

#define BYTES_0_TO_7 0x0706050403020100
#define ONES 0x0101010101010101

KERNEL __m512i lane_numbers(void) {
    return _mm512_setr_epi64(0, ONES, 2 * ONES, 3 * ONES, 4 * ONES, 5 * ONES, 6 * ONES, 7 * ONES);
}

/* Fills lane i with the place of the i-th bit of `bits`, or with 0 if there is none. */
KERNEL __m512i places_in_lanes(uint64_t bits) {
    __m512i places =
        _mm512_add_epi8(_mm512_slli_epi64(lane_numbers(), 3), _mm512_set1_epi64(BYTES_0_TO_7));
    return _mm512_permutexvar_epi8(lane_numbers(), compress(places, bits));
}

/* The value of each digit, and 0x80 for every other byte. */
KERNEL __m512i digit_values(window bytes, uint64_t digits) {
    return _mm512_mask_sub_epi8(each_byte(INT8_MIN), digits, bytes, each_byte('0'));
}

/* Fetches the values at `places`, and clears each lane from its first non-digit on. */
KERNEL __m512i gather_digits(__m512i values, __m512i places) {
    __m512i lanes = _mm512_permutexvar_epi8(places, values);
    __m512i others = _mm512_and_si512(lanes, each_byte(INT8_MIN));
    __m512i before_first = _mm512_andnot_si512(others, _mm512_add_epi64(others, each_byte(-1)));
    return _mm512_and_si512(lanes, before_first);
}

/* These two give a lane's eight digits as two numbers of four. */

KERNEL __m512i fours_before(__m512i values, __m512i ends) {
    __m512i backwards = _mm512_sub_epi8(ends, _mm512_set1_epi64(BYTES_0_TO_7 + ONES));
    __m512i pairs =
        _mm512_maddubs_epi16(gather_digits(values, backwards), _mm512_set1_epi16(1 | 10 << 8));
    return _mm512_madd_epi16(pairs, _mm512_set1_epi32(1 | 100 << 16));
}

KERNEL __m512i fours_from(__m512i values, __m512i starts) {
    __m512i forwards = _mm512_add_epi8(starts, _mm512_set1_epi64(BYTES_0_TO_7));
    __m512i pairs =
        _mm512_maddubs_epi16(gather_digits(values, forwards), _mm512_set1_epi16(10 | 1 << 8));
    return _mm512_madd_epi16(pairs, _mm512_set1_epi32(100 | 1 << 16));
}

/* The eight numbers of `before` in the low half, and those of `from` in the high half. */
KERNEL __m512i join_fours(__m512i before, __m512i from) {
    __m512i weights =
        _mm512_set4_epi32(10000 | 1 << 16, 10000 | 1 << 16, 1 | 10000 << 16, 1 | 10000 << 16);
    __m512i mixed = _mm512_madd_epi16(_mm512_packus_epi32(before, from), weights);
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), mixed);
}

KERNEL uint32_t bits_at(uint64_t bits, uint64_t places) {
    return (uint32_t)_pext_u64(bits, places);
}

KERNEL void convert_floats(window bytes, const char *text, const plain_floats *plain, float *out) {
    (void)text;
    /* The dot counts as a leading zero of the fraction. Where there is none, the fraction starts
     * with a non-digit, and so is zero. */
    __m512i values = _mm512_mask_mov_epi8(digit_values(bytes, plain->digits),
                                          plain->dots & plain->points, _mm512_setzero_si512());
    __m512i points = places_in_lanes(plain->points);
    __m512i both = join_fours(fours_before(values, points), fours_from(values, points));
    __m512d wholes = _mm512_cvtepi32_pd(_mm512_castsi512_si256(both));
    __m512d fractions = _mm512_cvtepi32_pd(_mm512_extracti64x4_epi64(both, 1));
    __m256 sizes = _mm512_cvtpd_ps(_mm512_fmadd_pd(fractions, _mm512_set1_pd(1e-7), wholes));
    __mmask8 negative = (__mmask8)bits_at(plain->minuses, plain->starts);
    _mm256_storeu_ps(out, _mm256_mask_or_ps(sizes, negative, sizes, _mm256_set1_ps(-0.0F)));
}

KERNEL void convert_integers(window bytes, const char *text, const plain_integers *plain,
                             int32_t *out) {
    (void)text;
    __m512i values = digit_values(bytes, plain->digits);
    uint64_t ends = plain->ends;
    do {
        __m512i fours = fours_before(values, places_in_lanes(ends));
        __m256i numbers = _mm512_castsi512_si256(join_fours(fours, fours));
        if (plain->negative_ends) {
            __mmask8 negative = (__mmask8)bits_at(plain->negative_ends, ends);
            numbers = _mm256_mask_sub_epi32(numbers, negative, _mm256_setzero_si256(), numbers);
        }
        _mm256_storeu_si256((__m256i *)out, numbers);
        out += 8;
        ends = _pdep_u64(~(uint64_t)0xFF, ends);
    } while (ends);
}

KERNEL void convert_fractions(window bytes, const char *text, uint64_t digits, uint64_t starts,
                              int32_t *out) {
    (void)text;
    __m512i fours = fours_from(digit_values(bytes, digits), places_in_lanes(starts));
    _mm256_storeu_si256((__m256i *)out, _mm512_extracti64x4_epi64(join_fours(fours, fours), 1));
}

const pl_scan_kernels pl_avx512_kernels = {scan_floats, scan_integers};
#endif
