/* Converts the numbers in a window of 64 bytes, for scan_windows.h.
 *
 * Each class of byte in the window becomes a 64-bit mask, and the grammar of all its numbers is
 * checked at once, by moving a mask of cursors through those classes. Plain numbers are converted
 * eight at a time, and so, in more steps, are long ones. What is left goes word by word. */
#ifndef PL_TEXT_WINDOW_NUMBERS_H
#define PL_TEXT_WINDOW_NUMBERS_H

#include "base/intrinsics.h"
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
    return pl_kernel_count_bits(bits);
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

/* Eight long numbers: each is (whole + first / 1e8 + second / 1e16) * 10^power. */
typedef struct long_floats {
    int32_t whole[8], first[8], second[8], powers[8];
    double left_out; /* the most that further digits may add, before the power */
    bool has_powers;
    uint32_t negative, present; /* a bit for each; the absent ones hold nothing of use */
} long_floats;

/* Reads up to 16 digits of each fraction. */
KERNEL void read_mantissas(window bytes, const char *text, const plain_floats *plain,
                           long_floats *out) {
    uint64_t first_eights = skip_one(plain->points, plain->dots);
    uint64_t eights = runs_of_eight(plain->digits);
    uint64_t full = first_eights & eights >> 7;
    uint64_t second_eights = full << 8 | skip_all(first_eights ^ full, plain->digits);
    convert_integers(bytes, text, &(plain_integers){plain->digits, plain->points, 0}, out->whole);
    convert_fractions(bytes, text, plain->digits, first_eights, out->first);
    if (full) {
        convert_fractions(bytes, text, plain->digits, second_eights, out->second);
    } else {
        memset(out->second, 0, sizeof out->second);
    }
    out->left_out = eights & eights << 9 ? 1e-16 : 0;
}

/* `marks` follow the mantissas: the e of some, the end of the others. False unless every exponent
 * is well formed. */
KERNEL bool read_exponents(window bytes, const char *text, uint64_t digits, uint64_t marks,
                           uint64_t ends, long_floats *out) {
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
    convert_integers(bytes, text, &exponents, out->powers);
    return true;
}

/* round_long_floats bounds each number from below and above. If both bounds round to one float,
 * then so does the number. It is false if any is left in doubt. */
#if PL_GNU_C

typedef int32_t int_lanes __attribute__((vector_size(32)));
typedef uint64_t word_lanes __attribute__((vector_size(32)));
typedef float float_lanes __attribute__((vector_size(32)));
typedef double double_lanes __attribute__((vector_size(64)));

#define TO_DOUBLES(lanes) __builtin_convertvector(lanes, double_lanes)
#define TO_FLOAT_BITS(lanes) ((int_lanes) __builtin_convertvector(lanes, float_lanes))

KERNEL bool round_long_floats(const long_floats *numbers, float *out) {
    int_lanes whole;
    int_lanes first;
    int_lanes second;
    memcpy(&whole, numbers->whole, sizeof whole);
    memcpy(&first, numbers->first, sizeof first);
    memcpy(&second, numbers->second, sizeof second);
    double_lanes low = TO_DOUBLES(whole) + (TO_DOUBLES(first) * 1e-8 + TO_DOUBLES(second) * 1e-16);
    double_lanes high = low + numbers->left_out;
    if (numbers->has_powers) {
        int_lanes places;
        memcpy(&places, numbers->powers, sizeof places);
        places -= PL_LEAST_PLAIN_EXPONENT;
        int_lanes in_table = (places & -(int32_t)PL_COUNT_OF(pl_plain_scales)) == 0;
        places &= in_table;
        double_lanes scales = {0};
        PL_UNROLLED
        for (int i = 0; i < 8; i++) {
            scales[i] = pl_plain_scales[places[i]];
        }
        low *= scales;
        /* An upper bound of -1 can't agree with any lower one. */
        high = high * scales * TO_DOUBLES(-in_table) + TO_DOUBLES(~in_table);
    }
    int_lanes lower = TO_FLOAT_BITS(low * (1 - PL_PLAIN_DOUBT));
    int_lanes upper = TO_FLOAT_BITS(high * (1 + PL_PLAIN_DOUBT));
    const int_lanes lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    int_lanes results = lower | (((lane_bits & (int32_t)numbers->negative) != 0) & INT32_MIN);
    memcpy(out, &results, sizeof results);
    word_lanes doubt =
        (word_lanes)((lower != upper) & ((lane_bits & (int32_t)numbers->present) != 0));
    return !(doubt[0] | doubt[1] | doubt[2] | doubt[3]);
}

#else

KERNEL bool round_long_floats(const long_floats *numbers, float *out) {
    for (uint32_t i = 0; numbers->present >> i; i++) {
        int32_t power = numbers->has_powers ? numbers->powers[i] : 0;
        size_t place = (size_t)(power - PL_LEAST_PLAIN_EXPONENT);
        if (place >= PL_COUNT_OF(pl_plain_scales)) {
            return false;
        }
        double low = numbers->whole[i] + (numbers->first[i] * 1e-8 + numbers->second[i] * 1e-16);
        double high = low + numbers->left_out;
        float lower = (float)(low * pl_plain_scales[place] * (1 - PL_PLAIN_DOUBT));
        if (lower != (float)(high * pl_plain_scales[place] * (1 + PL_PLAIN_DOUBT))) {
            return false;
        }
        uint32_t bits;
        memcpy(&bits, &lower, sizeof bits);
        bits |= numbers->negative >> i << 31;
        memcpy(out + i, &bits, sizeof bits);
    }
    return true;
}

#endif

/* Numbers with longer fractions or with exponents, as pl_try_padded_float reads them. `plain` is
 * what find_plain_floats left. False if any needs more care. */
KERNEL bool convert_long_floats(window bytes, const char *text, const plain_floats *plain,
                                uint64_t words, float *out) {
    uint64_t ends = ~words & words << 1;
    uint64_t marks = skip_all(skip_one(plain->points, plain->dots), plain->digits);
    if ((plain->starts + plain->minuses) & (~plain->digits | runs_of_eight(plain->digits) >> 7)) {
        return false;
    }
    long_floats numbers;
    numbers.has_powers = marks != ends;
    if (numbers.has_powers && !read_exponents(bytes, text, plain->digits, marks, ends, &numbers)) {
        return false;
    }
    read_mantissas(bytes, text, plain, &numbers);
    numbers.negative = bits_at(plain->minuses, plain->starts);
    numbers.present = (uint32_t)bits_below(count_bits(ends));
    return round_long_floats(&numbers, out);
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
