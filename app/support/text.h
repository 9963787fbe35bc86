/* Text for a terminal. Names come from untrusted files, and must not act on it. */
#ifndef APP_SUPPORT_TEXT_H
#define APP_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Prints `text` with control characters and invalid bytes spelled as \x1b or \u202e. */
void print_escaped(FILE *stream, const char *text);

typedef struct grouped_number {
    char text[32];
} grouped_number;

/* As in "1,234,567". */
grouped_number group_digits(uint64_t number);

/* The ending of a regular noun after this number. */
static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
