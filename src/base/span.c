#include "base/span.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <stdio.h>

static const char replacement[] = "\xEF\xBF\xBD";

bool pl_span_is(pl_span span, const char *word) {
    size_t i = 0;
    while (i < span.size && word[i] && pl_ascii_lower(span.start[i]) == pl_ascii_lower(word[i])) {
        i++;
    }
    return i == span.size && !word[i];
}

bool pl_span_is_among(pl_span span, const char *words) {
    while (*words) {
        size_t same = 0;
        while (same < span.size && words[same] > ' ' &&
               words[same] == pl_ascii_lower(span.start[same])) {
            same++;
        }
        words += same;
        if (same == span.size && (*words == ' ' || !*words)) {
            return true;
        }
        while (*words && *words++ != ' ') {
        }
    }
    return false;
}

char *pl_scratch_string(pl_load *load, pl_span span) {
    char *copy = pl_scratch_record(load, span.size + 1, 1);
    return copy && span.size > 0 ? memcpy(copy, span.start, span.size) : copy;
}

/* The length of the UTF-8 character that `text` starts with, or 0 if it starts with none. */
static size_t character_length(pl_span text) {
    if ((signed char)text.start[0] > 0) {
        return 1;
    }
    pl_character first = pl_first_character(text.start, text.size);
    return first.valid ? first.size : 0;
}

bool pl_is_utf8(pl_span span) {
    for (size_t length; span.size > 0 && (length = character_length(span)) > 0;) {
        span = (pl_span){span.start + length, span.size - length};
    }
    return span.size == 0;
}

/* Removes the first character from `text` and returns it, or its replacement. */
static pl_span take_character(pl_span *text) {
    size_t length = character_length(*text);
    pl_span character = length ? (pl_span){text->start, length} : pl_span_of(replacement);
    text->start += PL_MAX(length, 1);
    text->size -= PL_MAX(length, 1);
    return character;
}

const char *pl_scene_string(pl_load *load, pl_span span) {
    size_t size = 0;
    for (pl_span rest = span; rest.size > 0;) {
        size += take_character(&rest).size;
    }
    char *copy = pl_record(load, size + 1, 1);
    for (size_t at = 0; copy && span.size > 0;) {
        pl_span character = take_character(&span);
        memcpy(copy + at, character.start, character.size);
        at += character.size;
    }
    return copy;
}

void pl_printable(char *out, size_t capacity, pl_span span) {
    size_t at = 0;
    while (span.size > 0) {
        pl_span character = take_character(&span);
        char escape[8];
        uint32_t code_point = pl_first_character(character.start, character.size).code_point;
        if (pl_is_control(code_point)) {
            snprintf(escape, sizeof escape, code_point < 0x100 ? "\\x%02x" : "\\u%04x",
                     (unsigned)code_point);
            character = pl_span_of(escape);
        }
        if (at + character.size >= capacity) {
            break;
        }
        memcpy(out + at, character.start, character.size);
        at += character.size;
    }
    out[at] = '\0';
}
