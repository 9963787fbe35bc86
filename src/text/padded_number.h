/* Reads one number out of padded text, eight digits at a time in a 64-bit word. How many digits a
 * number has decides no branch, since that can't be predicted. Unusual spellings go to number.h. */
#ifndef PL_TEXT_PADDED_NUMBER_H
#define PL_TEXT_PADDED_NUMBER_H

#include "text/number.h"

#include <float.h>

#define PL_EACH_BYTE(byte) (0x0101010101010101U * (byte))

/* The powers of ten by which a plain number may be scaled, and the relative error of its estimate.
 */
#define PL_LEAST_PLAIN_EXPONENT (-20)
static const double pl_plain_scales[32] = {1e-20, 1e-19, 1e-18, 1e-17, 1e-16, 1e-15, 1e-14, 1e-13,
                                           1e-12, 1e-11, 1e-10, 1e-9,  1e-8,  1e-7,  1e-6,  1e-5,
                                           1e-4,  1e-3,  1e-2,  1e-1,  1e0,   1e1,   1e2,   1e3,
                                           1e4,   1e5,   1e6,   1e7,   1e8,   1e9,   1e10,  1e11};
#define PL_PLAIN_DOUBT (8 * DBL_EPSILON)

typedef struct pl_digits {
    uint64_t bytes; /* their values, the first in the lowest byte, and zeros after the last */
    unsigned count; /* up to 8 */
} pl_digits;

static inline pl_digits pl_digits_at(const char *text) {
    uint64_t values = pl_load_u64(text) ^ PL_EACH_BYTE('0');
    uint64_t over_nine = ((values + PL_EACH_BYTE(0x76)) | values) & PL_EACH_BYTE(0x80);
    uint64_t before_first = ((over_nine & (0 - over_nine)) >> 7) - 1;
    return (pl_digits){values & before_first, over_nine ? pl_lowest_bit(over_nine) / 8 : 8};
}

/* Joins neighbours three times over: digits into pairs, those into fours, those into the eight. */
static inline uint64_t pl_eight_digit_value(uint64_t bytes) {
    uint64_t pairs = (bytes * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FFU;
    uint64_t fours = (pairs * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFFU;
    return fours * (1 + (10000ULL << 32)) >> 32;
}

static inline uint64_t pl_whole_value(pl_digits digits) {
    return pl_eight_digit_value(digits.bytes << (64 - 8 * digits.count) % 64);
}

/* Returns the end of the longest number that `text` starts with and that is plain enough to read
 * here, or `text` if there is none. */
static inline const char *pl_try_padded_float(const char *text, float *value) {
    bool negative = *text == '-';
    pl_digits whole = pl_digits_at(text + negative);
    const char *at = text + negative + whole.count;
    if (whole.count == 0 || whole.count == 8) {
        return text;
    }
    at += *at == '.' || *at == ',';
    pl_digits first = pl_digits_at(at);
    at += first.count;
    pl_digits second = pl_digits_at(at);
    at += second.count;
    uint64_t fraction =
        pl_eight_digit_value(first.bytes) * 100000000 + pl_eight_digit_value(second.bytes);

    /* The number lies between these two. If they round to one float, then so does it. */
    double low = (double)(int64_t)pl_whole_value(whole) + (double)(int64_t)fraction * 1e-16;
    double high = low;
    if (second.count == 8) {
        high += 1e-16;
        at += pl_digits_at(at).count;
    }
    if ((*at | 0x20) == 'e') {
        const char *sign = at + 1;
        const char *digits = sign + (*sign == '-' || *sign == '+');
        pl_digits exponent = pl_digits_at(digits);
        uint64_t power = pl_whole_value(exponent);
        uint64_t place = (*sign == '-' ? 0 - power : power) + -PL_LEAST_PLAIN_EXPONENT;
        if (exponent.count == 0 || place >= PL_COUNT_OF(pl_plain_scales)) {
            return text;
        }
        low *= pl_plain_scales[place];
        high *= pl_plain_scales[place];
        at = digits + exponent.count;
    }
    float rounded = (float)(low * (1 - PL_PLAIN_DOUBT));
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits |= (uint32_t)negative << 31;
    memcpy(value, &bits, sizeof bits);
    return rounded == (float)(high * (1 + PL_PLAIN_DOUBT)) ? at : text;
}

/* The same for a whole number. */
static inline const char *pl_try_padded_integer(const char *text, int32_t *value) {
    bool negative = *text == '-';
    pl_digits digits = pl_digits_at(text + negative);
    int32_t magnitude = (int32_t)pl_whole_value(digits);
    *value = negative ? -magnitude : magnitude;
    return digits.count > 0 ? text + negative + digits.count : text;
}

#endif
