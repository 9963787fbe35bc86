/* Moves about in a parsed document, and reads its values with their types checked. */
#include "text/json/tokens.h"

#include "base/limits.h"
#include "base/memory.h"
#include "text/padded_number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#define SLIGHT_EFFORT 256

/* ---- Moving about -------------------------------------------------------------------------- */

static const pl_json absent = {0};

pl_json_type pl_json_type_of(pl_json value) {
    return pl_json_exists(value) ? (pl_json_type)(pl_json_token_of(value)->kind % PL_JSON_ITEM)
                                 : PL_JSON_ABSENT;
}

uint32_t pl_json_count(pl_json container) {
    return pl_json_type_of(container) >= PL_JSON_ARRAY
               ? pl_json_token_of(container)->kind / PL_JSON_ITEM
               : 0;
}

pl_json pl_json_first(pl_json container) {
    return pl_json_count(container) > 0 ? (pl_json){container.document, container.token + 1}
                                        : absent;
}

pl_json pl_json_next(pl_json item) {
    uint32_t next = pl_json_token_of(item)->next;
    return next > 0 ? (pl_json){item.document, next} : absent;
}

pl_json pl_json_value_of(pl_json key) {
    return (pl_json){key.document, key.token + 1};
}

static pl_json unless_null(pl_json value) {
    return pl_json_type_of(value) == PL_JSON_NULL ? absent : value;
}

pl_span pl_json_spelling(pl_json value) {
    const pl_json_token *token = pl_json_token_of(value);
    return (pl_span){value.document->text.start + token->start, token->size};
}

static uint32_t end_of(pl_json value) {
    return pl_json_token_of(value)->start + pl_json_token_of(value)->size;
}

static bool has_escapes(pl_json string) {
    return pl_json_token_of(string)->kind == PL_JSON_ESCAPED_STRING;
}

PL_SPECIALIZED bool spells(pl_json string, pl_span wanted) {
    pl_span spelling = pl_json_spelling(string);
    return has_escapes(string) ? pl_json_unescapes_to(spelling, wanted)
                               : pl_span_equals(spelling, wanted);
}

bool pl_json_is(pl_json value, const char *string) {
    return pl_json_type_of(value) == PL_JSON_STRING && spells(value, pl_span_of(string));
}

bool pl_json_is_among(pl_json value, const char *const *strings) {
    while (*strings && !pl_json_is(value, *strings)) {
        strings++;
    }
    return *strings != NULL;
}

/* Many things may refer to one object, and each reads it anew. That takes no time, unless it was
 * made to: with a vast number of members, or a vast one. False if the load failed. */
static bool spend_effort(const pl_json_document *document, uint64_t amount) {
    return amount <= SLIGHT_EFFORT || pl_count_effort(document->load, amount);
}

static uint64_t effort_to_read(pl_json value) {
    return pl_json_type_of(value) >= PL_JSON_ARRAY ? pl_json_count(value)
                                                   : pl_json_spelling(value).size;
}

PL_SPECIALIZED void pick(pl_json object, const pl_span *keys, size_t count, pl_json *values) {
    for (size_t i = 0; i < count; i++) {
        values[i] = absent;
    }
    if (pl_json_type_of(object) != PL_JSON_OBJECT ||
        !spend_effort(object.document, pl_json_count(object))) {
        return;
    }
    const pl_json_token *tokens = object.document->tokens;
    uint32_t wanted = (uint32_t)(((uint64_t)1 << count) - 1);
    for (uint32_t at = pl_json_first(object).token; at > 0 && wanted; at = tokens[at].next) {
        pl_json name = {object.document, at};
        for (uint32_t left = wanted; left; left &= left - 1) {
            size_t i = count > 1 ? pl_lowest_bit(left) : 0;
            /* The length alone rules out most names. */
            if ((tokens[at].size == keys[i].size || has_escapes(name)) && spells(name, keys[i])) {
                pl_json value = pl_json_value_of(name);
                values[i] = spend_effort(object.document, effort_to_read(value))
                                ? unless_null(value)
                                : absent;
                wanted ^= 1U << i;
                break;
            }
        }
    }
}

void pl_json_pick(pl_json object, const pl_span *keys, size_t count, pl_json *values) {
    pick(object, keys, count, values);
}

static PL_NOINLINE pl_json member_of(pl_json object, const char *key) {
    pl_json value;
    pl_span name = pl_span_of(key);
    pick(object, &name, 1, &value);
    return value;
}

pl_json pl_json_get(pl_json object, const char *key) {
    return key && pl_json_exists(object) ? member_of(object, key) : object;
}

pl_json pl_json_extension(pl_json object, const char *name) {
    return pl_json_get(pl_json_get(object, "extensions"), name);
}

/* Where an item's text lies is known only once its token has arrived. */
pl_json pl_json_item_in_turn(const pl_json_list *list, size_t index) {
    const size_t ahead = 4, line = 64, most = 32 * line;
    if (index + 2 * ahead + 1 < list->count) {
        const pl_json_document *document = list->array.document;
        const char *far = (const char *)&document->tokens[list->tokens[index + 2 * ahead]];
        const char *end = (const char *)&document->tokens[list->tokens[index + 2 * ahead + 1]];
        for (size_t at = 0; at < PL_MIN((size_t)(end - far), most); at += line) {
            PL_PREFETCH(far + at);
        }
        pl_span text = pl_json_spelling(pl_json_item(list, index + ahead));
        for (size_t at = 0; at < PL_MIN(text.size, most); at += line) {
            PL_PREFETCH(text.start + at);
        }
    }
    return pl_json_item(list, index);
}

pl_json pl_json_step_into(pl_json within, pl_json at) {
    at.token++;
    bool is_within =
        at.token < at.document->token_count && pl_json_token_of(at)->start < end_of(within);
    return is_within ? at : absent;
}

pl_json pl_json_step_over(pl_json within, pl_json at) {
    pl_json last = at;
    for (pl_json next = at; pl_json_exists(next); next = pl_json_step_into(at, next)) {
        last = next;
    }
    return pl_json_step_into(within, last);
}

pl_json pl_json_key_of(pl_json value) {
    pl_json before = {value.document, value.token - 1};
    if (value.token == 0 || pl_json_type_of(before) != PL_JSON_STRING) {
        return absent;
    }
    uint32_t gap = end_of(before);
    return memchr(value.document->text.start + gap, ':', pl_json_token_of(value)->start - gap)
               ? before
               : absent;
}

bool pl_json_search(pl_json within, const char *key, bool (*visit)(void *context, pl_json value),
                    void *context) {
    for (pl_json at = within; pl_json_exists(at); at = pl_json_step_into(within, at)) {
        pl_json value = pl_json_get(at, key);
        if (pl_json_exists(value) && !visit(context, value)) {
            return false;
        }
    }
    return true;
}

/* ---- Getters ------------------------------------------------------------------------------- */

static bool fail_type(pl_json value, const char *expected) {
    static const char *const found[] = {[PL_JSON_STRING] = "a string",
                                        [PL_JSON_ARRAY] = "an array",
                                        [PL_JSON_OBJECT] = "an object"};
    const char *kind = found[pl_json_type_of(value)];
    pl_span what = kind ? pl_span_of(kind) : pl_json_spelling(value);
    return pl_json_fail(value, "must be %s, not %.*s", expected, PL_SPAN_ARGS(what));
}

static bool get_typed(pl_json object, const char *key, pl_json_type type, const char *expected,
                      pl_json *value) {
    *value = pl_json_get(object, key);
    return !pl_json_exists(*value) || pl_json_type_of(*value) == type ||
           fail_type(*value, expected);
}

bool pl_json_require(pl_json object, const char *key) {
    return pl_json_exists(pl_json_get(object, key)) ||
           (pl_json_type_of(object) == PL_JSON_OBJECT ? pl_json_fail(object, "has no \"%s\"", key)
                                                      : fail_type(object, "an object"));
}

bool pl_json_object(pl_json object, const char *key, pl_json *value) {
    return get_typed(object, key, PL_JSON_OBJECT, "an object", value);
}

bool pl_json_array(pl_json object, const char *key, pl_json *value) {
    return get_typed(object, key, PL_JSON_ARRAY, "an array", value);
}

bool pl_json_list_of(pl_json object, const char *key, pl_json_list *list) {
    *list = (pl_json_list){.name = key ? key : "items"};
    if (!pl_json_array(object, key, &list->array)) {
        return false;
    }
    pl_json item = pl_json_first(list->array);
    if (!pl_json_exists(item)) {
        return true;
    }
    uint32_t *tokens =
        pl_scratch_record(item.document->load, pl_json_count(list->array), sizeof *tokens);
    for (; tokens && pl_json_exists(item); item = pl_json_next(item)) {
        if (pl_json_type_of(item) != PL_JSON_OBJECT) {
            return fail_type(item, "an object");
        }
        tokens[list->count++] = item.token;
        /* Each link is known only once the one before has arrived, but all lead forward. */
        for (size_t ahead = 256; ahead < 272 && item.token + ahead < item.document->token_count;
             ahead += 4) {
            PL_PREFETCH(pl_json_token_of(item) + ahead);
        }
    }
    list->tokens = tokens;
    return tokens != NULL;
}

bool pl_json_bool(pl_json object, const char *key, bool *value) {
    pl_json found;
    if (!get_typed(object, key, PL_JSON_BOOL, "true or false", &found)) {
        return false;
    }
    *value = pl_json_exists(found) ? *pl_json_spelling(found).start == 't' : *value;
    return true;
}

/* A whole number may be written as 3.0 or 3e2. */
static bool parse_size(pl_span word, uint64_t *value) {
    uint64_t sum = 0;
    size_t i = 0;
    for (; i < PL_MIN(word.size, 15) && word.start[i] >= '0' && word.start[i] <= '9'; i++) {
        sum = sum * 10 + (uint64_t)(word.start[i] - '0');
    }
    if (i < word.size) {
        double number;
        if (!pl_parse_double(word, &number) || number < 0 || number > 0x1p53 ||
            fabs(number - round(number)) > number * 1e-15) {
            return false;
        }
        sum = (uint64_t)round(number);
    }
    *value = sum;
    return true;
}

bool pl_json_size(pl_json object, const char *key, uint64_t *value) {
    pl_json found = pl_json_get(object, key);
    return !pl_json_exists(found) ||
           (pl_json_type_of(found) == PL_JSON_NUMBER &&
            parse_size(pl_json_spelling(found), value)) ||
           fail_type(found, "a whole number from 0 to 2^53");
}

bool pl_json_index(pl_json object, const char *key, const pl_json_list *list, uint32_t *index) {
    pl_json found = pl_json_get(object, key);
    uint64_t number = 0;
    if (!pl_json_exists(found)) {
        return true;
    }
    if (!pl_json_size(found, NULL, &number)) {
        return false;
    }
    if (number >= list->count) {
        return pl_json_fail(found, "refers to %s[%llu], but there are only %lu", list->name,
                            (unsigned long long)number, (unsigned long)list->count);
    }
    *index = (uint32_t)number;
    return true;
}

static bool parse_float(pl_json number, float *value) {
    const size_t padding = 64;
    pl_span word = pl_json_spelling(number);
    bool is_padded = number.document->text.size - end_of(number) >= padding;
    float quick = 0;
    if (is_padded && pl_try_padded_float(word.start, &quick) == word.start + word.size) {
        *value = quick;
        return true;
    }
    return pl_parse_float(word, value);
}

bool pl_json_float(pl_json object, const char *key, float *value) {
    pl_json found;
    return get_typed(object, key, PL_JSON_NUMBER, "a number", &found) &&
           (!pl_json_exists(found) || parse_float(found, value) ||
            fail_type(found, "a number that a float can hold"));
}

static bool get_numbers(pl_json object, const char *key, size_t count, pl_json *first) {
    pl_json array;
    if (!pl_json_array(object, key, &array)) {
        return false;
    }
    *first = pl_json_first(array);
    return !pl_json_exists(array) || pl_json_count(array) == count ||
           pl_json_fail(array, "must have %zu numbers, not %lu", count,
                        (unsigned long)pl_json_count(array));
}

bool pl_json_floats(pl_json object, const char *key, float *values, size_t count) {
    pl_json item;
    bool ok = get_numbers(object, key, count, &item);
    for (; ok && pl_json_exists(item); item = pl_json_next(item)) {
        ok = pl_json_float(item, NULL, values++);
    }
    return ok;
}

bool pl_json_doubles(pl_json object, const char *key, double *values, size_t count) {
    pl_json item;
    bool ok = get_numbers(object, key, count, &item);
    for (; ok && pl_json_exists(item); item = pl_json_next(item)) {
        ok = (pl_json_type_of(item) == PL_JSON_NUMBER &&
              pl_parse_double(pl_json_spelling(item), values++)) ||
             fail_type(item, "a number");
    }
    return ok;
}

bool pl_json_string(pl_json object, const char *key, pl_span *value) {
    pl_json found;
    if (!get_typed(object, key, PL_JSON_STRING, "a string", &found)) {
        return false;
    }
    if (!pl_json_exists(found)) {
        return true;
    }
    *value = pl_json_spelling(found);
    return !has_escapes(found) || pl_json_unescape(found.document->load, value);
}

/* ---- Messages ------------------------------------------------------------------------------ */

pl_load *pl_json_load(pl_json value) {
    return value.document->load;
}

pl_place pl_json_place(pl_json value) {
    return pl_json_place_at(value.document, pl_json_token_of(value)->start);
}

void pl_json_path(pl_json value, char *path, size_t capacity) {
    snprintf(path, capacity, "%s", value.token == 0 ? "the JSON" : "");
    for (pl_json at = {value.document, 0}; at.token < value.token;) {
        pl_json child = {at.document, at.token + 1};
        size_t index = 0;
        for (pl_json next = pl_json_next(child); pl_json_exists(next) && next.token <= value.token;
             next = pl_json_next(next), index++) {
            child = next;
        }
        size_t used = strlen(path);
        if (pl_json_type_of(at) == PL_JSON_ARRAY) {
            snprintf(path + used, capacity - used, "[%zu]", index);
            at = child;
        } else {
            pl_span key = pl_json_spelling(child);
            snprintf(path + used, capacity - used, "%s%.*s", used ? "." : "", PL_SPAN_ARGS(key));
            at = pl_json_value_of(child);
        }
    }
}

PL_PRINTF(3, 0)
static void fail_with(plinth_status status, pl_json value, const char *format, va_list values) {
    if (pl_failed(value.document->load)) {
        return;
    }
    char path[200];
    char message[400];
    pl_json_path(value, path, sizeof path);
    vsnprintf(message, sizeof message, format, values);
    pl_fail(value.document->load, status, pl_json_place(value), "%s %s", path, message);
}

bool pl_json_fail(pl_json value, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fail_with(PLINTH_ERROR_DATA, value, format, values);
    va_end(values);
    return false;
}

bool pl_json_fail_as(plinth_status status, pl_json value, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fail_with(status, value, format, values);
    va_end(values);
    return false;
}
