/* Splitting text into lines, and lines into words. */
#ifndef PL_TEXT_WORDS_H
#define PL_TEXT_WORDS_H

#include "base/span.h"

/* Space and the control characters, which include the NUL padding and Ctrl-Z that end old files. */
static inline bool pl_is_blank(char c) {
    return (unsigned char)c <= ' ';
}

/* From 0 to 15, or -1 if it is no hexadecimal digit. */
static inline int pl_hex_digit(char c) {
    char lower = pl_ascii_lower(c);
    return c >= '0' && c <= '9' ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* Removes the first line from `text` and returns it without its ending: LF, CR LF or CR. */
pl_span pl_take_line(pl_span *text);

/* Removes the first word and the blanks before it from `line`. It is empty if there is none. */
pl_span pl_take_word(pl_span *line);

/* Without blanks at either end. */
pl_span pl_trim(pl_span text);

/* Without the NULs at its end, which pad a file or stand for what a download never got to. */
pl_span pl_trim_zeros(pl_span bytes);

/* The '#' that starts a comment in a line of numbers, or NULL. Microsoft's old C runtime prints NaN
 * as 1.#QNAN or -1.#IND, which must not pass for the number 1 and a comment. */
const char *pl_find_comment(pl_span line);

/* Without a UTF-8 byte order mark. */
pl_span pl_skip_byte_order_mark(pl_span text);

/* Judges a file by its first bytes, with or without a byte order mark. */
bool pl_looks_like_utf16(pl_span start);

#endif
