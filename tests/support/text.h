/* Text that a test builds up. Zero is empty. */
#ifndef TESTS_SUPPORT_TEXT_H
#define TESTS_SUPPORT_TEXT_H

#include "base/compiler.h"

typedef struct test_text {
    char *bytes; /* NUL-terminated; free it */
    size_t size, capacity;
} test_text;

PL_PRINTF(2, 3) void text_add(test_text *text, const char *format, ...);

#endif
