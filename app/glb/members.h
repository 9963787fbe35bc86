/* Steps through the JSON text that a scene holds, which the library has checked. */
#ifndef APP_GLB_MEMBERS_H
#define APP_GLB_MEMBERS_H

#include <stdbool.h>
#include <stddef.h>

/* Start from zero. */
typedef struct json_member {
    const char *start; /* the key's opening quote */
    size_t key_size;   /* with both quotes */
    size_t size;       /* to the end of the value */
} json_member;

/* Moves to the next member of `object`. False after the last, and if it is NULL or no object. */
bool next_member(const char *object, json_member *member);

bool is_json_object(const char *text);
bool member_is(const json_member *member, const char *key);

/* True for a material's extension that can be copied as it is: plinth doesn't write it itself, and
 * it refers to nothing by an index, which would now be wrong. */
bool is_portable_extension(const json_member *extension);

/* True for one whose values are in a material's own fields. */
bool is_covered_extension(const json_member *extension);

#endif
