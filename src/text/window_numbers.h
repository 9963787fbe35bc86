/* Converts the numbers in a window of 64 bytes, for scan_windows.h.
 *
 * Each class of byte in the window becomes a 64-bit mask, and the grammar of all its numbers is
 * checked at once, by moving a mask of cursors through those classes. Plain numbers are converted
 * eight at a time, and so, in more steps, are long ones. What is left goes word by word. */
#ifndef PL_TEXT_WINDOW_NUMBERS_H
#define PL_TEXT_WINDOW_NUMBERS_H

#include "text/padded_number.h"

/* Each of these masks has one bit for each number, unless it says otherwise. */

/* Numbers with 1 to 7 digits before their point and up to 7 after it. For those, whole + fraction
 * * 1e-7 in double precision always rounds to the nearest float: its error is under 2^-51, while
 * such a number either lies exactly between two floats or is 2^-49 of itself away from there. */
typedef struct plain_floats {
    uint64_t digits, dots; /* all such bytes */
    uint64_t points;       /* the dot, or the end if there is none */
    uint64_t starts;
    uint64_t minuses; /* the starts of the negative ones */
} plain_floats;

/* Numbers of up to 8 bytes. */
typedef struct plain_integers {
    uint64_t digits; /* all such bytes */
    uint64_t ends;
    uint64_t negative_ends;
} plain_integers;

/* Each instruction set defines these. They write in groups of eight, so maybe more than is asked.
 */
KERNEL void convert_floats(window bytes, const char *text, const plain_floats *plain, float *out);
KERNEL void convert_integers(window bytes, const char *text, const plain_integers *plain,
                             int32_t *out);

/* The eight digits from each start on, with zeros for those that are missing: "25" is 25000000. */
KERNEL void convert_fractions(window bytes, const char *text, uint64_t digits, uint64_t starts,
                              int32_t *out);
/* Bit i says whether the i-th bit of `places` is set in `bits`. */
KERNEL uint32_t bits_at(uint64_t bits, uint64_t places);

KERNEL uint64_t bits_below(size_t place) {
    return ((uint64_t)1 << place) - 1;
}

KERNEL uint64_t digit_bytes(window bytes) {
    return bytes_from_to(bytes, '0', '9' + 1);
}

KERNEL unsigned count_bits(uint64_t bits) {
    return (unsigned)__builtin_popcountll(bits);
}

/* Moves each cursor past one byte of `class`, if it is on one. */
KERNEL uint64_t skip_one(uint64_t cursors, uint64_t class) {
    return cursors + (cursors & class);
}

/* Moves each cursor past all bytes of `class`: the addition's carry runs through them. */
KERNEL uint64_t skip_all(uint64_t cursors, uint64_t class) {
    return (cursors + class) & ~class;
}

/* The last bit of every 8 in a row. */
KERNEL uint64_t runs_of_eight(uint64_t bits) {
    bits &= bits << 1;
    bits &= bits << 2;
    return bits & bits << 4;
}

/* `words` are the bytes of at most eight numbers. */
KERNEL bool find_plain_floats(window bytes, uint64_t words, plain_floats *plain) {
    plain->digits = digit_bytes(bytes) & words;
    plain->dots = bytes_equal(bytes, '.');
    plain->starts = words & ~(words << 1);
    plain->minuses = plain->starts & bytes_equal(bytes, '-');
    uint64_t first_digits = plain->starts + plain->minuses;
    plain->points = skip_all(first_digits, plain->digits);
    uint64_t reached = skip_all(skip_one(plain->points, plain->dots), plain->digits);
    uint64_t ends = ~words & words << 1;
    return !((reached ^ ends) | (first_digits & ~plain->digits) | runs_of_eight(plain->digits));
}

typedef int32_t int_lanes __attribute__((vector_size(32)));
typedef uint64_t word_lanes __attribute__((vector_size(32)));
typedef float float_lanes __attribute__((vector_size(32)));
typedef double double_lanes __attribute__((vector_size(64)));

#define TO_DOUBLES(lanes) __builtin_convertvector(lanes, double_lanes)

/* Bounds on eight magnitudes. */
typedef struct estimates {
    double_lanes low, high;
} estimates;

/* Reads up to 16 digits of each fraction. */
KERNEL void estimate_mantissas(window bytes, const char *text, const plain_floats *plain,
                               estimates *out) {
    uint64_t first_eights = skip_one(plain->points, plain->dots);
    uint64_t eights = runs_of_eight(plain->digits);
    uint64_t full = first_eights & eights >> 7;
    uint64_t second_eights = full << 8 | skip_all(first_eights ^ full, plain->digits);
    int_lanes whole;
    int_lanes first;
    int_lanes second = {0};
    convert_integers(bytes, text, &(plain_integers){plain->digits, plain->points, 0},
                     (int32_t *)&whole);
    convert_fractions(bytes, text, plain->digits, first_eights, (int32_t *)&first);
    if (full) {
        convert_fractions(bytes, text, plain->digits, second_eights, (int32_t *)&second);
    }
    bool cut_short = (eights & eights << 9) != 0;
    out->low = TO_DOUBLES(whole) + (TO_DOUBLES(first) * 1e-8 + TO_DOUBLES(second) * 1e-16);
    out->high = out->low + (cut_short ? 1e-16 : 0);
}

/* `marks` follow the mantissas: the e of some, the end of the others. False unless every exponent
 * is well formed. */
KERNEL bool apply_exponents(window bytes, const char *text, uint64_t digits, uint64_t marks,
                            uint64_t ends, estimates *values) {
    uint64_t letters = marks & (bytes_equal(bytes, 'e') | bytes_equal(bytes, 'E'));
    uint64_t minuses = letters << 1 & bytes_equal(bytes, '-');
    uint64_t first_digits = skip_one(letters << 1, minuses | bytes_equal(bytes, '+'));
    uint64_t exponent_ends = skip_all(first_digits, digits);
    uint64_t other_ends = marks ^ letters;
    if (((exponent_ends | other_ends) ^ ends) |
        (first_digits & (~digits | runs_of_eight(digits) >> 7))) {
        return false;
    }
    /* A number with no exponent reads the digits before the byte after its end, which are none. */
    plain_integers exponents = {digits, exponent_ends | other_ends << 1,
                                skip_all(minuses << 1, digits)};
    int_lanes powers;
    convert_integers(bytes, text, &exponents, (int32_t *)&powers);
    int_lanes places = powers - PL_LEAST_PLAIN_EXPONENT;
    int_lanes in_table = (places & -(int32_t)PL_COUNT_OF(pl_plain_scales)) == 0;
    places &= in_table;
    double_lanes scales = {0};
    PL_UNROLLED
    for (int i = 0; i < 8; i++) {
        scales[i] = pl_plain_scales[places[i]];
    }
    values->low *= scales;
    /* An upper bound of -1 can't agree with any lower one. */
    values->high = values->high * scales * TO_DOUBLES(-in_table) + TO_DOUBLES(~in_table);
    return true;
}

/* Numbers with longer fractions or with exponents, as pl_try_padded_float reads them. `plain` is
 * what find_plain_floats left. False if any needs more care. */
KERNEL bool convert_long_floats(window bytes, const char *text, const plain_floats *plain,
                                uint64_t words, float *out) {
    uint64_t ends = ~words & words << 1;
    uint64_t marks = skip_all(skip_one(plain->points, plain->dots), plain->digits);
    if ((plain->starts + plain->minuses) & (~plain->digits | runs_of_eight(plain->digits) >> 7)) {
        return false;
    }
    estimates values;
    estimate_mantissas(bytes, text, plain, &values);
    if (marks != ends && !apply_exponents(bytes, text, plain->digits, marks, ends, &values)) {
        return false;
    }
    int_lanes low =
        (int_lanes) __builtin_convertvector(values.low * (1 - PL_PLAIN_DOUBT), float_lanes);
    int_lanes high =
        (int_lanes) __builtin_convertvector(values.high * (1 + PL_PLAIN_DOUBT), float_lanes);
    const int_lanes lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    int_lanes negative = (lane_bits & (int32_t)bits_at(plain->minuses, plain->starts)) != 0;
    int_lanes results = low | (negative & INT32_MIN);
    memcpy(out, &results, sizeof results);
    /* The lanes past the last number hold nothing of use. */
    int_lanes doubtful = (low != high) & ((lane_bits & (int32_t)bits_below(count_bits(ends))) != 0);
    word_lanes words_of_doubt = (word_lanes)doubtful;
    return !(words_of_doubt[0] | words_of_doubt[1] | words_of_doubt[2] | words_of_doubt[3]);
}

/* These two convert word by word. They return the end of the first word that is no number, or 0. */

KERNEL unsigned convert_float_words(const char *text, uint64_t starts, uint64_t ends, float *out) {
    for (; ends; starts &= starts - 1, ends &= ends - 1, out++) {
        pl_span word = pl_span_between(text + pl_lowest_bit(starts), text + pl_lowest_bit(ends));
        if (pl_try_padded_float(word.start, out) != word.start + word.size &&
            !pl_parse_float(word, out)) {
            return pl_lowest_bit(ends);
        }
    }
    return 0;
}

KERNEL unsigned convert_integer_words(const char *text, uint64_t ends, int32_t *out) {
    for (; ends; ends &= ends - 1, out++) {
        const char *end = text + pl_lowest_bit(ends);
        const char *start = end;
        while (start[-1] == '-' || (start[-1] >= '0' && start[-1] <= '9')) {
            start--;
        }
        if (pl_try_padded_integer(start, out) != end &&
            !pl_parse_integer(pl_span_between(start, end), out)) {
            return pl_lowest_bit(ends);
        }
    }
    return 0;
}

#endif
