#include "support/text.h"

#include "base/utf8.h"
#include "text/decimal.h"

#include <inttypes.h>
#include <string.h>

void print_escaped(FILE *stream, const char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        pl_character next = pl_first_character(text, (size_t)(end - text));
        if (next.valid && !pl_is_control(next.code_point)) {
            fwrite(text, 1, next.size, stream);
        } else if (next.size == 1) {
            fprintf(stream, "\\x%02" PRIx32, next.code_point);
        } else {
            fprintf(stream, "\\u%04" PRIx32, next.code_point);
        }
        text += next.size;
    }
}

grouped_number group_digits(uint64_t number) {
    const pl_decimal digits = pl_decimal_from_integer(number);
    grouped_number grouped = {0};
    char *next = grouped.text;
    for (const char *digit = digits.text; *digit; digit++) {
        if (digit != digits.text && strlen(digit) % 3 == 0) {
            *next++ = ',';
        }
        *next++ = *digit;
    }
    return grouped;
}
