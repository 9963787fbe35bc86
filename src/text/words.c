#include "text/words.h"

pl_span pl_take_line(pl_span *text) {
    const char *end = text->start + text->size;
    const char *at = text->start;
    while (at < end && *at != '\n' && *at != '\r') {
        at++;
    }
    pl_span line = pl_span_between(text->start, at);
    /* A CR LF file that passed through text mode once more ends its lines with CR CR LF. */
    size_t ending = at < end;
    if (end - at >= 2 && at[0] == '\r' && at[1] == '\n') {
        ending = 2;
    } else if (end - at >= 3 && memcmp(at, "\r\r\n", 3) == 0) {
        ending = 3;
    }
    *text = pl_span_between(at + ending, end);
    return line;
}

pl_span pl_take_word(pl_span *line) {
    const char *end = line->start + line->size;
    const char *start = line->start;
    while (start < end && pl_is_blank(*start)) {
        start++;
    }
    const char *at = start;
    while (at < end && !pl_is_blank(*at)) {
        at++;
    }
    *line = pl_span_between(at, end);
    return pl_span_between(start, at);
}

pl_span pl_trim(pl_span text) {
    while (text.size > 0 && pl_is_blank(text.start[0])) {
        text.start++;
        text.size--;
    }
    while (text.size > 0 && pl_is_blank(text.start[text.size - 1])) {
        text.size--;
    }
    return text;
}

pl_span pl_skip_byte_order_mark(pl_span text) {
    bool marked = text.size >= 3 && memcmp(text.start, "\xEF\xBB\xBF", 3) == 0;
    return marked ? (pl_span){text.start + 3, text.size - 3} : text;
}

bool pl_looks_like_utf16(pl_span start) {
    if (start.size < 4) {
        return false;
    }
    const char *bytes = start.start;
    if (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0) {
        return true;
    }
    /* ASCII in UTF-16 leaves every other byte zero. */
    size_t zero = bytes[0] != 0;
    for (size_t i = 0; i < PL_MIN(start.size, 16); i++) {
        if ((bytes[i] == 0) != (i % 2 == zero)) {
            return false;
        }
    }
    return true;
}

pl_span pl_trim_zeros(pl_span bytes) {
    while (bytes.size > 0 && bytes.start[bytes.size - 1] == '\0') {
        bytes.size--;
    }
    return bytes;
}

const char *pl_find_comment(pl_span line) {
    const char *end = line.start + line.size;
    for (const char *at = line.start; (at = memchr(at, '#', (size_t)(end - at))) != NULL; at++) {
        if (at - line.start < 2 || at[-2] != '1' || (at[-1] != '.' && at[-1] != ',')) {
            return at;
        }
    }
    return NULL;
}
