/* Puts JSON text together in a small buffer, with its commas, line breaks and escapes. */
#include "text/json/writer.h"

#include "base/utf8.h"
#include "text/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void flush(pl_json_writer *json) {
    if (json->sink) {
        json->sink(json->user, json->pending, json->pending_size);
    }
    json->flushed_size += json->pending_size;
    json->pending_size = 0;
}

static void put(pl_json_writer *json, char byte) {
    if (json->pending_size == sizeof json->pending) {
        flush(json);
    }
    json->pending[json->pending_size++] = byte;
}

static void put_text(pl_json_writer *json, const char *text) {
    for (; *text; text++) {
        put(json, *text);
    }
}

static void put_character(pl_json_writer *json, const char *bytes, pl_character next) {
    if (!next.valid) {
        put_text(json, "\\ufffd");
    } else if (pl_is_control(next.code_point)) {
        char escape[16];
        snprintf(escape, sizeof escape, "\\u%04" PRIx32, next.code_point);
        put_text(json, escape);
    } else {
        if (*bytes == '"' || *bytes == '\\') {
            put(json, '\\');
        }
        for (size_t i = 0; i < next.size; i++) {
            put(json, bytes[i]);
        }
    }
}

static void put_quoted(pl_json_writer *json, const char *text) {
    put(json, '"');
    for (const char *end = text + strlen(text); text < end;) {
        pl_character next = pl_first_character(text, (size_t)(end - text));
        put_character(json, text, next);
        text += next.size;
    }
    put(json, '"');
}

static void start_line(pl_json_writer *json, unsigned indent) {
    put(json, '\n');
    for (unsigned i = 0; i < indent; i++) {
        put_text(json, "  ");
    }
}

static bool values_start_lines(const pl_json_writer *json) {
    return json->depth > 0 && json->depth <= json->line_levels;
}

static void begin_value(pl_json_writer *json, const char *key) {
    bool spaced = json->line_levels > 0;
    if (json->after_value) {
        put_text(json, spaced && !values_start_lines(json) ? ", " : ",");
    }
    if (values_start_lines(json)) {
        start_line(json, json->depth);
    }
    if (key) {
        put_quoted(json, key);
        put_text(json, spaced ? ": " : ":");
    }
    json->after_value = true;
}

static void write_literal(pl_json_writer *json, const char *key, const char *literal) {
    begin_value(json, key);
    put_text(json, literal);
}

static void begin_container(pl_json_writer *json, const char *key, char bracket) {
    begin_value(json, key);
    put(json, bracket);
    json->depth++;
    json->after_value = false;
}

static void end_container(pl_json_writer *json, char bracket) {
    if (json->after_value && values_start_lines(json)) {
        start_line(json, json->depth - 1);
    }
    put(json, bracket);
    json->depth--;
    json->after_value = true;
}

void pl_json_begin_object(pl_json_writer *json, const char *key) {
    begin_container(json, key, '{');
}

void pl_json_end_object(pl_json_writer *json) {
    end_container(json, '}');
}

void pl_json_begin_array(pl_json_writer *json, const char *key) {
    begin_container(json, key, '[');
}

void pl_json_end_array(pl_json_writer *json) {
    end_container(json, ']');
}

void pl_json_put_null(pl_json_writer *json, const char *key) {
    write_literal(json, key, "null");
}

void pl_json_put_bool(pl_json_writer *json, const char *key, bool value) {
    write_literal(json, key, value ? "true" : "false");
}

void pl_json_put_integer(pl_json_writer *json, const char *key, uint64_t value) {
    write_literal(json, key, pl_decimal_from_integer(value).text);
}

void pl_json_put_float(pl_json_writer *json, const char *key, float value) {
    pl_decimal number = pl_decimal_from_float(value);
    write_literal(json, key, isfinite(value) ? number.text : "null");
}

void pl_json_put_double(pl_json_writer *json, const char *key, double value) {
    pl_decimal number = pl_decimal_from_double(value);
    write_literal(json, key, isfinite(value) ? number.text : "null");
}

void pl_json_put_floats(pl_json_writer *json, const char *key, const float *values, size_t count) {
    pl_json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        pl_json_put_float(json, NULL, values[i]);
    }
    pl_json_end_array(json);
}

void pl_json_put_string(pl_json_writer *json, const char *key, const char *text) {
    begin_value(json, key);
    put_quoted(json, text);
}

void pl_json_put_verbatim(pl_json_writer *json, const char *key, const char *text, size_t size) {
    begin_value(json, key);
    for (const char *end = text + size; text < end;) {
        pl_character next = pl_first_character(text, (size_t)(end - text));
        if (next.code_point < 0x7F) {
            put(json, *text);
        } else {
            put_character(json, text, next); /* which can only be within a string */
        }
        text += next.size;
    }
}

uint64_t pl_json_finish(pl_json_writer *json) {
    flush(json);
    return json->flushed_size;
}
