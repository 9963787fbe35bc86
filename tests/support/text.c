#include "support/text.h"

#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

#define LONGEST_PIECE 1024

void text_add(test_text *text, const char *format, ...) {
    if (text->capacity - text->size < LONGEST_PIECE) {
        text->capacity = 2 * text->capacity + LONGEST_PIECE;
        char *grown = realloc(text->bytes, text->capacity);
        assert_non_null(grown);
        text->bytes = grown;
    }
    va_list values;
    va_start(values, format);
    int length = vsnprintf(text->bytes + text->size, LONGEST_PIECE, format, values);
    va_end(values);
    assert_in_range(length, 0, LONGEST_PIECE - 1);
    text->size += (size_t)length;
}
