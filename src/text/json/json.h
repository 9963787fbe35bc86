/* Typed access to a JSON document. It never changes once parsed, so threads may share it.
 *
 * A getter reads the member `key` of `object`, or `object` itself if `key` is NULL. If that is
 * absent or null, it leaves its result alone, so the caller's value is the default. If it has the
 * wrong type, the load fails with a message that names it, such as "accessors[3].count". */
#ifndef PL_TEXT_JSON_JSON_H
#define PL_TEXT_JSON_JSON_H

#include "base/diagnostics.h"
#include "base/span.h"

typedef enum pl_json_type {
    PL_JSON_ABSENT,
    PL_JSON_NULL,
    PL_JSON_BOOL,
    PL_JSON_NUMBER,
    PL_JSON_STRING,
    PL_JSON_ARRAY,
    PL_JSON_OBJECT
} pl_json_type;

/* One value. Zero is an absent one, which has no members and no items. */
typedef struct pl_json {
    const struct pl_json_document *document;
    uint32_t token;
} pl_json;

/* An array of objects that others refer to by number. */
typedef struct pl_json_list {
    const char *name;
    pl_json array;
    const uint32_t *tokens;
    uint32_t count;
} pl_json_list;

/* `text` must be under 2 GiB, and outlive the document. `offset` is where it lies in a binary file;
 * if that is 0, messages give lines. */
bool pl_json_parse(pl_load *load, pl_span text, uint64_t offset, pl_json *root);

/* Frees the document, after which none of its values may be used. */
void pl_json_release(pl_json root);

/* Makes `value`, and all that is reached through it, fail another load than the document's. False
 * if the document's failed. */
bool pl_json_report_to(pl_load *load, pl_json *value);

/* ---- Moving about -------------------------------------------------------------------------- */

static inline bool pl_json_exists(pl_json value) {
    return value.document != NULL;
}

pl_json_type pl_json_type_of(pl_json value);

/* Absent if there is no such member, if it is null, or if `object` is no object. */
pl_json pl_json_get(pl_json object, const char *key);

/* The same for up to 32 keys in one pass, which is quicker for objects that come in thousands. */
void pl_json_pick(pl_json object, const pl_span *keys, size_t count, pl_json *values);

/* object.extensions[name] */
pl_json pl_json_extension(pl_json object, const char *name);

/* The items of an array, or the keys of an object, which are strings:
 *
 *     for (pl_json item = pl_json_first(array); pl_json_exists(item); item = pl_json_next(item)) */
uint32_t pl_json_count(pl_json container);
pl_json pl_json_first(pl_json container);
pl_json pl_json_next(pl_json item);
pl_json pl_json_value_of(pl_json key);

/* `index` must be below the count. */
static inline pl_json pl_json_item(const pl_json_list *list, size_t index) {
    return (pl_json){list->array.document, list->tokens[index]};
}

/* The same, for a long list whose items are mostly read in order: it has later ones fetched. */
pl_json pl_json_item_in_turn(const pl_json_list *list, size_t index);

/* These step through all that lies in a value, at any depth, in the text's order. The first goes
 * into `at`, and the second past it. Both give an absent value at the end. */
pl_json pl_json_step_into(pl_json within, pl_json at);
pl_json pl_json_step_over(pl_json within, pl_json at);

/* Absent unless the value is a member of an object. */
pl_json pl_json_key_of(pl_json value);

/* Calls `visit` with the value of each member named `key`, at any depth, until it returns false. */
bool pl_json_search(pl_json within, const char *key, bool (*visit)(void *context, pl_json value),
                    void *context);

/* ---- Getters ------------------------------------------------------------------------------- */

/* Fails the load if the member is absent. `object` must exist. */
bool pl_json_require(pl_json object, const char *key);

/* These three give an absent value or an empty list where there is none. */
bool pl_json_object(pl_json object, const char *key, pl_json *value);
bool pl_json_array(pl_json object, const char *key, pl_json *value);
bool pl_json_list_of(pl_json object, const char *key, pl_json_list *list);

bool pl_json_bool(pl_json object, const char *key, bool *value);
bool pl_json_size(pl_json object, const char *key, uint64_t *value); /* whole, from 0 to 2^53 */
bool pl_json_index(pl_json object, const char *key, const pl_json_list *list, uint32_t *index);
bool pl_json_float(pl_json object, const char *key, float *value);

/* An array of exactly `count` numbers. */
bool pl_json_floats(pl_json object, const char *key, float *values, size_t count);
bool pl_json_doubles(pl_json object, const char *key, double *values, size_t count);

/* With its escapes undone. It lasts as long as the document. */
bool pl_json_string(pl_json object, const char *key, pl_span *value);

/* Whether the value is this string, which must be ASCII. */
bool pl_json_is(pl_json value, const char *string);
bool pl_json_is_among(pl_json value, const char *const *strings); /* which end in NULL */

/* A value that exists, as it is written, but for a string's quotes. */
pl_span pl_json_spelling(pl_json value);

/* ---- Text ---------------------------------------------------------------------------------- */

/* The member as JSON text that belongs to the scene. */
bool pl_json_text(pl_json object, const char *key, const char **text);

/* The same for an object less the members whose keys it omits. Leaves `text` alone if no member is
 * left. */
bool pl_json_text_without(pl_json object, bool (*omits)(pl_json key), const char **text);

/* ---- Messages ------------------------------------------------------------------------------ */

/* `value` must exist for all of these. */
pl_load *pl_json_load(pl_json value);
pl_place pl_json_place(pl_json value);

/* Fails the load with PLINTH_ERROR_DATA and "<the value's path> <message>". Returns false. */
PL_PRINTF(2, 3) bool pl_json_fail(pl_json value, const char *format, ...);
PL_PRINTF(3, 4) bool pl_json_fail_as(plinth_status status, pl_json value, const char *format, ...);

/* Such as "accessors[3].count". This takes time in proportion to the document, so it is for
 * errors, and not for each of many warnings. */
void pl_json_path(pl_json value, char *path, size_t capacity);

#endif
