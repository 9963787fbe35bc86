/* Writes JSON as it goes, and places the commas. Each `key` names a member of the open object, and
 * is NULL for an element of the open array or for the document itself. */
#ifndef PL_TEXT_JSON_WRITER_H
#define PL_TEXT_JSON_WRITER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Takes the next bytes of the text, and remembers for its owner if it could not. */
typedef void pl_json_sink_fn(void *user, const char *bytes, size_t size);

/* A sink whose `user` is a FILE. Write errors stay there, for ferror. */
static inline void pl_json_to_stream(void *stream, const char *bytes, size_t size) {
    fwrite(bytes, 1, size, stream);
}

/* Start from zero, with the first three fields set. */
typedef struct pl_json_writer {
    pl_json_sink_fn *sink; /* NULL only measures the text */
    void *user;
    unsigned line_levels; /* values nested up to this deep start a line; 0 writes no spaces */
    unsigned depth;
    bool after_value;
    uint64_t flushed_size;
    size_t pending_size;
    char pending[8192];
} pl_json_writer;

void pl_json_begin_object(pl_json_writer *json, const char *key);
void pl_json_end_object(pl_json_writer *json);
void pl_json_begin_array(pl_json_writer *json, const char *key);
void pl_json_end_array(pl_json_writer *json);

void pl_json_put_null(pl_json_writer *json, const char *key);
void pl_json_put_bool(pl_json_writer *json, const char *key, bool value);
void pl_json_put_integer(pl_json_writer *json, const char *key, uint64_t value);
/* JSON has no infinity or NaN, so those become null. */
void pl_json_put_float(pl_json_writer *json, const char *key, float value);
void pl_json_put_double(pl_json_writer *json, const char *key, double value);
void pl_json_put_floats(pl_json_writer *json, const char *key, const float *values, size_t count);
/* Control characters are escaped, and bytes that are not UTF-8 become U+FFFD. */
void pl_json_put_string(pl_json_writer *json, const char *key, const char *text);
/* Copies text that is JSON already: a value, or with no key in an object, whole members. */
void pl_json_put_verbatim(pl_json_writer *json, const char *key, const char *text, size_t size);

/* Hands the rest of the text to the sink, and returns the size of all of it. */
uint64_t pl_json_finish(pl_json_writer *json);

#endif
