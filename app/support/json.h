/* Writes JSON as it goes, and places the commas. Each `key` names a member of the open object, and
 * is NULL for an element of the open array or for the document itself. */
#ifndef APP_SUPPORT_JSON_H
#define APP_SUPPORT_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Start from zero, with the first two fields set. Write errors stay in the stream, for ferror. */
typedef struct json_writer {
    FILE *stream;         /* NULL only measures the text */
    unsigned line_levels; /* values nested up to this deep start a line; 0 writes no spaces */
    unsigned depth;
    bool after_value;
    uint64_t flushed_size;
    size_t pending_size;
    char pending[8192];
} json_writer;

void json_begin_object(json_writer *json, const char *key);
void json_end_object(json_writer *json);
void json_begin_array(json_writer *json, const char *key);
void json_end_array(json_writer *json);

void json_null(json_writer *json, const char *key);
void json_bool(json_writer *json, const char *key, bool value);
void json_integer(json_writer *json, const char *key, uint64_t value);
/* JSON has no infinity or NaN, so those become null. */
void json_float(json_writer *json, const char *key, float value);
void json_double(json_writer *json, const char *key, double value);
void json_floats(json_writer *json, const char *key, const float *values, size_t count);
/* Control characters are escaped, and bytes that are not UTF-8 become U+FFFD. */
void json_string(json_writer *json, const char *key, const char *text);
/* Copies text that is JSON already: a value, or with no key in an object, whole members. */
void json_verbatim(json_writer *json, const char *key, const char *text, size_t size);

/* Hands the rest of the text to the stream, and returns the size of all of it. */
uint64_t json_finish(json_writer *json);

#endif
