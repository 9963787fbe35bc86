/* A number is split into 19 leading digits and a power of ten, and estimated in double precision.
 * Unless the estimate is very near the boundary between two floats, rounding it gives the nearest
 * float. The rare rest goes to strtof, respelled without a decimal point so that the locale has no
 * say. */
#include "text/number.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#define LARGEST_EXPONENT 100000000
/* A boundary between floats has at most 113 significant digits. */
#define DECISIVE_DIGITS 120

typedef struct decimal {
    bool negative;
    pl_span whole, fraction; /* the digits on each side of the point */
    int64_t exponent;        /* as written */
} decimal;

static bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

static pl_span take_digits(const char **at, const char *end) {
    const char *start = *at;
    while (*at < end && is_digit(**at)) {
        ++*at;
    }
    return pl_span_between(start, *at);
}

static bool take_sign(const char **at, const char *end) {
    bool negative = *at < end && **at == '-';
    *at += negative || (*at < end && **at == '+');
    return negative;
}

static int64_t value_of_digits(pl_span digits, int64_t ceiling) {
    int64_t value = 0;
    for (size_t i = 0; i < digits.size; i++) {
        value = PL_MIN(value * 10 + (digits.start[i] - '0'), ceiling);
    }
    return value;
}

static bool split_decimal(pl_span word, decimal *number) {
    const char *at = word.start;
    const char *end = at + word.size;
    *number = (decimal){.negative = take_sign(&at, end)};
    number->whole = take_digits(&at, end);
    at += at < end && (*at == '.' || *at == ',');
    number->fraction = take_digits(&at, end);
    if (at < end && (pl_ascii_lower(*at) == 'e' || pl_ascii_lower(*at) == 'd')) {
        at++;
        bool negative = take_sign(&at, end);
        pl_span digits = take_digits(&at, end);
        if (digits.size == 0) {
            return false;
        }
        number->exponent = value_of_digits(digits, LARGEST_EXPONENT) * (negative ? -1 : 1);
    }
    return at == end && number->whole.size + number->fraction.size > 0;
}

static double times_power_of_ten(double value, int64_t power) {
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    power = PL_MAX(PL_MIN(power, 400), -400);
    for (; power > 22; power -= 22) {
        value *= 1e22;
    }
    for (; power < -22; power += 22) {
        value /= 1e22;
    }
    return power < 0 ? value / exact[-power] : value * exact[power];
}

/* Appends digits while they fit, and returns how many did not. */
static size_t append_digits(uint64_t *significand, pl_span digits) {
    size_t i = 0;
    for (; i < digits.size && *significand < 1000000000000000000U; i++) {
        *significand = *significand * 10 + (uint64_t)(digits.start[i] - '0');
    }
    return digits.size - i;
}

static inline uint64_t significand_of(const decimal *number, int64_t *power) {
    uint64_t significand = 0;
    size_t dropped = append_digits(&significand, number->whole);
    dropped += append_digits(&significand, number->fraction);
    *power = number->exponent + (int64_t)dropped - (int64_t)number->fraction.size;
    return significand;
}

static double estimate_magnitude(const decimal *number) {
    int64_t power;
    uint64_t significand = significand_of(number, &power);
    return times_power_of_ten((double)significand, power);
}

static PL_NOINLINE float exact_magnitude(const decimal *number) {
    char text[DECISIVE_DIGITS + 32] = "0";
    size_t length = 1;
    int64_t power = number->exponent - (int64_t)number->fraction.size;
    for (size_t i = 0; i < number->whole.size + number->fraction.size; i++) {
        const char *digit = i < number->whole.size
                                ? number->whole.start + i
                                : number->fraction.start + (i - number->whole.size);
        if (length > DECISIVE_DIGITS) {
            /* Of the further digits it only matters whether any is not zero. */
            power++;
            if (*digit != '0') {
                text[length - 1] = '1';
            }
        } else if (length > 1 || *digit != '0') {
            text[length++] = *digit;
        }
    }
    snprintf(text + length, sizeof text - length, "e%lld", (long long)power);
    return strtof(text, NULL);
}

bool pl_parse_float(pl_span word, float *value) {
    decimal number;
    if (!split_decimal(word, &number)) {
        return false;
    }
    double estimate = estimate_magnitude(&number);
    const double doubt = 16 * DBL_EPSILON;
    float magnitude = (float)(estimate * (1 - doubt));
    if (PL_UNLIKELY(magnitude != (float)(estimate * (1 + doubt)))) {
        magnitude = exact_magnitude(&number);
    }
    *value = number.negative ? -magnitude : magnitude;
    return magnitude <= FLT_MAX;
}

bool pl_parse_double(pl_span word, double *value) {
    decimal number;
    if (!split_decimal(word, &number)) {
        return false;
    }
    double magnitude = estimate_magnitude(&number);
    *value = number.negative ? -magnitude : magnitude;
    return magnitude <= DBL_MAX;
}

/* What rounding took from a * b, by Dekker's method: halves of doubles multiply exactly. */
static double product_error(double a, double b) {
    const double splitter = 0x1p27 + 1;
    double a_high = a * splitter - (a * splitter - a), a_low = a - a_high;
    double b_high = b * splitter - (b * splitter - b), b_low = b - b_high;
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low;
}

/* Scales as times_power_of_ten does, but carries each step's rounding error in a second double. */
static double scale_precisely(uint64_t significand, int64_t power) {
    double high = (double)significand;
    double low = (double)(int64_t)(significand - (uint64_t)high);
    while (power != 0) {
        int64_t step = PL_MIN(power < 0 ? -power : power, 22);
        double factor = times_power_of_ten(1, step);
        double next = power < 0 ? high / factor : high * factor;
        low = power < 0 ? (high - next * factor - product_error(next, factor) + low) / factor
                        : product_error(high, factor) + low * factor;
        high = next;
        power += power < 0 ? step : -step;
    }
    return high + low;
}

bool pl_parse_printed_double(pl_span word, double *value) {
    decimal number;
    if (!split_decimal(word, &number)) {
        return false;
    }
    int64_t power;
    uint64_t significand = significand_of(&number, &power);
    double magnitude = power < -270 || power > 270 ? times_power_of_ten((double)significand, power)
                                                   : scale_precisely(significand, power);
    *value = number.negative ? -magnitude : magnitude;
    return true;
}

bool pl_parse_integer(pl_span word, int32_t *value) {
    const char *at = word.start;
    const char *end = at + word.size;
    bool negative = take_sign(&at, end);
    pl_span digits = take_digits(&at, end);
    *value = (int32_t)(value_of_digits(digits, INT32_MAX) * (negative ? -1 : 1));
    return at == end && digits.size > 0;
}
