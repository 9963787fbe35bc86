/* UTF-8 characters, and which of them are unsafe to print. */
#ifndef PL_BASE_UTF8_H
#define PL_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct pl_character {
    uint32_t code_point; /* the byte itself if it is not valid */
    uint32_t size;       /* in bytes; at least 1 */
    bool valid;          /* NUL is not */
} pl_character;

/* Decodes the character that starts `size` bytes, of which there is at least one. */
pl_character pl_first_character(const char *text, size_t size);

/* True for what moves the cursor, starts an escape sequence or reorders the text around it. */
bool pl_is_control(uint32_t code_point);

#endif
