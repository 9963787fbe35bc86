/* Parses the numbers of a text file. */
#include "formats/fbx/syntax/numbers.h"

#include "text/number.h"

#include <math.h>

/* Some exporters print ids as unsigned, so all 64 bits are taken. */
static bool parse_whole(pl_span digits, uint64_t *whole) {
    *whole = 0;
    for (size_t i = 0; i < digits.size; i++) {
        unsigned digit = (unsigned)(digits.start[i] - '0');
        if (digit > 9 || (i >= 19 && *whole > (UINT64_MAX - digit) / 10)) {
            return false;
        }
        *whole = *whole * 10 + digit;
    }
    return digits.size > 0;
}

static bool starts_with(pl_span word, const char *prefix) {
    size_t size = strlen(prefix);
    return word.size >= size && pl_span_is((pl_span){word.start, size}, prefix);
}

static bool is_infinity(pl_span word) {
    return starts_with(word, "1.#inf") || pl_span_is(word, "inf") || pl_span_is(word, "infinity");
}

static bool is_nan(pl_span word) {
    return starts_with(word, "1.#") || starts_with(word, "nan(") || pl_span_is(word, "nan");
}

bool pl_fbx_parse_number(pl_span word, pl_fbx_value *value) {
    bool is_negative = word.size > 0 && word.start[0] == '-';
    size_t sign_size = is_negative || (word.size > 0 && word.start[0] == '+');
    pl_span magnitude = {word.start + sign_size, word.size - sign_size};
    uint64_t whole;
    if (parse_whole(magnitude, &whole)) {
        *value = pl_fbx_integer_value((int64_t)(is_negative ? 0 - whole : whole));
        return true;
    }
    double real = 0;
    if (pl_parse_double(word, &real) || isinf(real)) {
        *value = pl_fbx_real_value(real);
    } else if (is_infinity(magnitude)) {
        *value = pl_fbx_real_value(is_negative ? -HUGE_VAL : HUGE_VAL);
    } else if (is_nan(magnitude)) {
        *value = pl_fbx_real_value(NAN);
    } else {
        return false;
    }
    return true;
}
