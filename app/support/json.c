#include "support/json.h"

#include "support/decimal.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>

static void flush(json_writer *json) {
    if (json->stream) {
        fwrite(json->pending, 1, json->pending_size, json->stream);
    }
    json->flushed_size += json->pending_size;
    json->pending_size = 0;
}

static void put(json_writer *json, char byte) {
    if (json->pending_size == sizeof json->pending) {
        flush(json);
    }
    json->pending[json->pending_size++] = byte;
}

static void put_text(json_writer *json, const char *text) {
    for (; *text; text++) {
        put(json, *text);
    }
}

static void put_character(json_writer *json, const char *bytes, character next) {
    if (!next.valid) {
        put_text(json, "\\ufffd");
    } else if (is_control(next.code_point)) {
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

static void put_quoted(json_writer *json, const char *text) {
    put(json, '"');
    while (*text) {
        character next = first_character(text);
        put_character(json, text, next);
        text += next.size;
    }
    put(json, '"');
}

static void start_line(json_writer *json, unsigned indent) {
    put(json, '\n');
    for (unsigned i = 0; i < indent; i++) {
        put_text(json, "  ");
    }
}

static bool values_start_lines(const json_writer *json) {
    return json->depth > 0 && json->depth <= json->line_levels;
}

static void begin_value(json_writer *json, const char *key) {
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

static void write_literal(json_writer *json, const char *key, const char *literal) {
    begin_value(json, key);
    put_text(json, literal);
}

static void begin_container(json_writer *json, const char *key, char bracket) {
    begin_value(json, key);
    put(json, bracket);
    json->depth++;
    json->after_value = false;
}

static void end_container(json_writer *json, char bracket) {
    if (json->after_value && values_start_lines(json)) {
        start_line(json, json->depth - 1);
    }
    put(json, bracket);
    json->depth--;
    json->after_value = true;
}

void json_begin_object(json_writer *json, const char *key) {
    begin_container(json, key, '{');
}

void json_end_object(json_writer *json) {
    end_container(json, '}');
}

void json_begin_array(json_writer *json, const char *key) {
    begin_container(json, key, '[');
}

void json_end_array(json_writer *json) {
    end_container(json, ']');
}

void json_null(json_writer *json, const char *key) {
    write_literal(json, key, "null");
}

void json_bool(json_writer *json, const char *key, bool value) {
    write_literal(json, key, value ? "true" : "false");
}

void json_integer(json_writer *json, const char *key, uint64_t value) {
    write_literal(json, key, decimal_from_integer(value).text);
}

void json_float(json_writer *json, const char *key, float value) {
    decimal number = decimal_from_float(value);
    write_literal(json, key, isfinite(value) ? number.text : "null");
}

void json_double(json_writer *json, const char *key, double value) {
    decimal number = decimal_from_double(value);
    write_literal(json, key, isfinite(value) ? number.text : "null");
}

void json_floats(json_writer *json, const char *key, const float *values, size_t count) {
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        json_float(json, NULL, values[i]);
    }
    json_end_array(json);
}

void json_string(json_writer *json, const char *key, const char *text) {
    begin_value(json, key);
    put_quoted(json, text);
}

void json_verbatim(json_writer *json, const char *key, const char *text, size_t size) {
    begin_value(json, key);
    for (size_t i = 0; i < size; i++) {
        put(json, text[i]);
    }
}

uint64_t json_finish(json_writer *json) {
    flush(json);
    return json->flushed_size;
}
