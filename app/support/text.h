/* Names come from untrusted files. These keep them from acting on a terminal. */
#ifndef APP_SUPPORT_TEXT_H
#define APP_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct character {
    uint32_t code_point; /* the byte itself if not valid */
    size_t size;         /* in bytes; at least 1 */
    bool valid;
} character;

/* Decodes the UTF-8 character that starts a terminated string. */
character first_character(const char *text);

/* True for what moves the cursor, starts an escape sequence or reorders the text around it. */
bool is_control(uint32_t code_point);

/* Prints `text` with control characters and invalid bytes spelled as \x1b or \u202e. */
void print_escaped(FILE *stream, const char *text);

/* The ending of a regular noun after this number. */
static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
