/* Strings out of their escapes, and values back into JSON text. */
#include "base/array.h"
#include "text/json/tokens.h"

#include <stdio.h>

/* ---- Escapes, which the tokenizer has checked ---------------------------------------------- */

static uint32_t four_hex_digits(const char *at) {
    uint32_t value = 0;
    for (int i = 0; i < 4; i++) {
        value = value * 16 + (uint32_t)((at[i] & 15) + (at[i] > '9' ? 9 : 0));
    }
    return value;
}

/* `*at` is on a backslash. Half of a surrogate pair becomes U+FFFD. */
static uint32_t take_escape(const char **at, const char *end) {
    static const char letters[] = "bfnrt";
    char letter = (*at)[1];
    *at += 2;
    if (letter != 'u') {
        const char *found = strchr(letters, letter);
        return (uint32_t)(found ? "\b\f\n\r\t"[found - letters] : letter);
    }
    uint32_t code = four_hex_digits(*at);
    *at += 4;
    if ((code & 0xFC00) == 0xD800 && end - *at >= 6 && memcmp(*at, "\\u", 2) == 0 &&
        (four_hex_digits(*at + 2) & 0xFC00) == 0xDC00) {
        *at += 6;
        return 0x10000 + ((code & 0x3FF) << 10 | (four_hex_digits(*at - 4) & 0x3FF));
    }
    return (code & 0xF800) == 0xD800 ? 0xFFFD : code;
}

static char *put_utf8(char *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int rest = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[rest] | code >> 6 * rest);
    while (rest-- > 0) {
        *out++ = (char)(0x80 | (code >> 6 * rest & 0x3F));
    }
    return out;
}

bool pl_json_unescape(pl_load *load, pl_span *string) {
    char *copy = pl_scratch_record(load, string->size, 1);
    if (!copy) {
        return false;
    }
    char *out = copy;
    for (const char *at = string->start, *end = at + string->size; at < end;) {
        if (*at == '\\') {
            out = put_utf8(out, take_escape(&at, end));
        } else {
            *out++ = *at++;
        }
    }
    *string = pl_span_between(copy, out);
    return true;
}

bool pl_json_unescapes_to(pl_span spelling, pl_span ascii) {
    const char *at = spelling.start;
    const char *end = at + spelling.size;
    for (size_t i = 0; i < ascii.size; i++) {
        if (at == end ||
            (*at == '\\' ? take_escape(&at, end) : (uint8_t)*at++) != (uint8_t)ascii.start[i]) {
            return false;
        }
    }
    return at == end;
}

/* ---- Text ---------------------------------------------------------------------------------- */

typedef PL_ARRAY(char) characters;

/* Leaves out the blanks, and escapes the control characters that a string may hold. */
static bool append_value(pl_load *load, characters *out, pl_json value) {
    pl_span text = pl_json_spelling(value);
    bool quoted = pl_json_type_of(value) == PL_JSON_STRING;
    bool in_string = false;
    bool escaped = false;
    for (const char *at = text.start - quoted; at < text.start + text.size + quoted; at++) {
        if (!PL_RESERVE(load, out, sizeof "\\u0000")) {
            return false;
        }
        if (in_string && (uint8_t)*at < ' ') {
            out->count += (size_t)snprintf(out->items + out->count, 7, "\\u%04x", (uint8_t)*at);
        } else if (in_string || (uint8_t)*at > ' ') {
            out->items[out->count++] = *at;
        }
        in_string ^= *at == '"' && !escaped;
        escaped = *at == '\\' && !escaped;
    }
    return true;
}

static bool publish(pl_load *load, characters *out, const char **text) {
    *text = pl_scene_string(load, (pl_span){out->items, out->count});
    pl_release(load, out->items);
    return *text != NULL;
}

bool pl_json_text(pl_json object, const char *key, const char **text) {
    pl_json value = pl_json_get(object, key);
    characters out = {0};
    return !pl_json_exists(value) || (append_value(value.document->load, &out, value) &&
                                      publish(value.document->load, &out, text));
}

bool pl_json_text_without(pl_json object, bool (*omits)(pl_json key), const char **text) {
    if (pl_json_type_of(object) != PL_JSON_OBJECT) {
        return true;
    }
    pl_load *load = object.document->load;
    characters out = {0};
    for (pl_json key = pl_json_first(object); pl_json_exists(key); key = pl_json_next(key)) {
        char opening = out.count == 0 ? '{' : ',';
        if (!omits(key) &&
            !(PL_APPEND(load, &out, opening) && append_value(load, &out, key) &&
              PL_APPEND(load, &out, ':') && append_value(load, &out, pl_json_value_of(key)))) {
            return false;
        }
    }
    return out.count == 0 || (PL_APPEND(load, &out, '}') && publish(load, &out, text));
}
