/* Names come from untrusted files. These keep them from acting on a terminal. */
#ifndef APP_SUPPORT_TEXT_H
#define APP_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Prints `text` with control characters and invalid bytes spelled as \x1b or \u202e. */
void print_escaped(FILE *stream, const char *text);

/* The ending of a regular noun after this number. */
static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
