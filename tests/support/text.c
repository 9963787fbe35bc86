#include "support/text.h"

#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

void text_add(test_text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int size = vsnprintf(NULL, 0, format, values);
    va_end(values);
    assert_true(size >= 0);
    if (text->capacity - text->size <= (size_t)size) {
        text->capacity = 2 * (text->size + (size_t)size + 1);
        text->bytes = realloc(text->bytes, text->capacity);
        assert_non_null(text->bytes);
    }
    va_start(values, format);
    text->size += (size_t)vsnprintf(text->bytes + text->size, (size_t)size + 1, format, values);
    va_end(values);
}
