/* The bytes that URIs spell in hexadecimal. */
#ifndef PL_TEXT_URI_H
#define PL_TEXT_URI_H

#include "text/words.h"

/* One byte, which may be spelled like %2B. */
static inline uint8_t pl_take_uri_byte(const char **at, const char *end) {
    const char *text = *at;
    if (*text == '%' && end - text >= 3 && pl_hex_digit(text[1]) >= 0 &&
        pl_hex_digit(text[2]) >= 0) {
        *at += 3;
        return (uint8_t)(pl_hex_digit(text[1]) * 16 + pl_hex_digit(text[2]));
    }
    ++*at;
    return (uint8_t)*text;
}

/* `out` has room for the text. Returns the end of what was written. */
static inline char *pl_decode_percents(pl_span text, char *out) {
    for (const char *at = text.start, *end = at + text.size; at < end;) {
        *out++ = (char)pl_take_uri_byte(&at, end);
    }
    return out;
}

#endif
