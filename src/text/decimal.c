/* Finds the fewest digits by trying: add one until the text reads back as the same number. */
#include "text/decimal.h"

#include "text/number.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum precision {
    SINGLE_PRECISION,
    DOUBLE_PRECISION
} precision;

/* Spells digits / 10^places. */
static pl_decimal fixed_point(bool negative, uint64_t digits, int places) {
    char reversed[sizeof(pl_decimal)];
    size_t size = 0;
    for (int place = 0; digits > 0 || place <= places; place++) {
        if (place == places && places > 0) {
            reversed[size++] = '.';
        }
        reversed[size++] = (char)('0' + digits % 10);
        digits /= 10;
    }
    if (negative) {
        reversed[size++] = '-';
    }
    pl_decimal result = {{0}};
    for (size_t i = 0; i < size; i++) {
        result.text[i] = reversed[size - 1 - i];
    }
    return result;
}

/* Tries one more decimal place at a time, with no call to printf. While the digits and the power
 * of ten are exact doubles, their quotient is the very number that a reader gets from the text. */
static bool try_fixed_point(double value, precision kind, pl_decimal *result) {
    const double exact_limit = 1e15;
    double magnitude = fabs(value);
    /* Outside this range an exponent is shorter, or a float has more digits than it needs. */
    if (magnitude != 0 && !(magnitude >= 1e-5 && magnitude < 1e7)) {
        return false;
    }
    double scale = 1;
    for (int places = 0; magnitude * scale < exact_limit; places++) {
        double digits = rint(magnitude * scale);
        double read_back = kind == SINGLE_PRECISION ? (float)(digits / scale) : digits / scale;
        if (read_back == magnitude) {
            *result = fixed_point(value < 0, (uint64_t)digits, places);
            return true;
        }
        scale *= 10;
    }
    return false;
}

/* printf spells the point as the caller's locale does, in one byte or several. */
static void restore_point(char *text) {
    char *point = text + strspn(text, "-0123456789");
    size_t size = strcspn(point, "0123456789e");
    if (size > 0) {
        memmove(point + 1, point + size, strlen(point + size) + 1);
        *point = '.';
    }
}

static pl_decimal shortest(double value, precision kind) {
    pl_decimal result = {{0}};
    if (try_fixed_point(value, kind, &result)) {
        return result;
    }
    for (int digits = 1; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        if (!isfinite(value)) {
            break;
        }
        bool is_exact = kind == DOUBLE_PRECISION && strtod(result.text, NULL) == value;
        restore_point(result.text);
        float single;
        if (is_exact || (kind == SINGLE_PRECISION &&
                         pl_parse_float(pl_span_of(result.text), &single) && single == value)) {
            break;
        }
    }
    return result;
}

pl_decimal pl_decimal_from_integer(uint64_t value) {
    return fixed_point(false, value, 0);
}

pl_decimal pl_decimal_from_float(float value) {
    return shortest(value, SINGLE_PRECISION);
}

pl_decimal pl_decimal_from_double(double value) {
    return shortest(value, DOUBLE_PRECISION);
}
