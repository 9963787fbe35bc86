/* Reads a crate's words, lists and time samples. */
#include "base/limits.h"
#include "formats/usd/syntax/crate/cursor.h"

#include <math.h>

#define STEPS_PER_ITEM 4

static const pl_usd_token *word_at(const pl_usdc_cursor *cursor, uint64_t index, bool is_token) {
    const pl_usdc *crate = cursor->crate;
    if (index >= (is_token ? crate->token_count : crate->string_count)) {
        pl_usdc_damaged(cursor, "a value names a string that is missing");
        return NULL;
    }
    return is_token ? crate->tokens[index] : crate->strings[index];
}

static const pl_usd_token *take_word(pl_usdc_cursor *cursor, bool is_token) {
    return word_at(cursor, pl_usdc_take_number(cursor, 4), is_token);
}

const pl_usd_token *pl_usdc_read_word(pl_usd_value value) {
    pl_usdc_cursor cursor = pl_usdc_cursor_at(value);
    pl_crate_type type = pl_usd_type_of(value);
    uint32_t payload = (uint32_t)cursor.at;
    if (type == PL_CRATE_PERMISSION) {
        return pl_usd_intern(value.layer->names, pl_span_of(payload ? "private" : "public"));
    }
    if (type == PL_CRATE_VARIABILITY) {
        return pl_usd_intern(value.layer->names, pl_span_of(payload ? "uniform" : "varying"));
    }
    if (!pl_usd_is_word_type(type)) {
        return NULL;
    }
    if (!(value.bits & PL_CRATE_IS_INLINED)) {
        const pl_usd_token *word = take_word(&cursor, type == PL_CRATE_TOKEN);
        return pl_failed(cursor.crate->load) ? NULL : word;
    }
    cursor.at = value.layer->root->where;
    return word_at(&cursor, payload, type == PL_CRATE_TOKEN || type == PL_CRATE_ASSET);
}

/* ---- Lists --------------------------------------------------------------------------------- */

typedef enum item_kind {
    INTEGER_ITEM,
    TOKEN_ITEM,
    STRING_ITEM,
    SELECTION_ITEM,
    PATH_ITEM,
    PAYLOAD_ITEM,
    REFERENCE_ITEM
} item_kind;

static const pl_usd_path *take_path(pl_usdc_cursor *cursor) {
    uint64_t index = pl_usdc_take_number(cursor, 4);
    if (index >= cursor->crate->path_count) {
        pl_usdc_damaged(cursor, "a value names a path that is missing");
        return NULL;
    }
    return cursor->crate->paths[index];
}

static void take_layer_offset(pl_usdc_cursor *cursor, pl_usd_item *item) {
    pl_usdc_take(cursor, &item->offset, sizeof item->offset);
    pl_usdc_take(cursor, &item->scale, sizeof item->scale);
}

/* An entry is a key, a jump over what its value stores, and that value's 64 bits. */
static void skip_dictionary(pl_usdc_cursor *cursor) {
    size_t count = pl_usdc_take_count(cursor, 4 + 8 + 8);
    bool is_sound = pl_count_effort(cursor->crate->load, STEPS_PER_ITEM * (uint64_t)count);
    for (; is_sound && count > 0; count--) {
        cursor->at += 4;
        is_sound = pl_usdc_jump(cursor);
        cursor->at += 8;
    }
}

static pl_usd_item take_item(pl_usdc_cursor *cursor, item_kind kind) {
    pl_usd_item item = {.scale = 1};
    if (kind == INTEGER_ITEM) {
        pl_usdc_take(cursor, &item.integer, sizeof item.integer);
        return item;
    }
    item.word = kind != PATH_ITEM ? take_word(cursor, kind == TOKEN_ITEM) : NULL;
    item.selected = kind == SELECTION_ITEM ? take_word(cursor, false) : NULL;
    item.path = kind >= PATH_ITEM ? take_path(cursor) : NULL;
    if (kind >= PAYLOAD_ITEM && item.word && item.word->text.size == 0) {
        item.word = NULL;
    }
    if (kind == REFERENCE_ITEM || (kind == PAYLOAD_ITEM && cursor->crate->version >= 8)) {
        take_layer_offset(cursor, &item);
    }
    if (kind == REFERENCE_ITEM) {
        skip_dictionary(cursor);
    }
    return item;
}

static pl_usd_items take_items(pl_usdc_cursor *cursor, uint64_t count, item_kind kind) {
    pl_load *load = cursor->crate->load;
    if (count == 0 || !pl_usdc_has_room(cursor, count, 4) ||
        !pl_count_effort(load, STEPS_PER_ITEM * count)) {
        return (pl_usd_items){0};
    }
    pl_usd_item *items = pl_scratch_record(load, (size_t)PL_MIN(count, SIZE_MAX), sizeof *items);
    size_t kept = 0;
    for (; items && count > 0 && !pl_failed(load); count--) {
        items[kept] = take_item(cursor, kind);
        kept += kind != PATH_ITEM || items[kept].path;
    }
    return (pl_usd_items){items, kept};
}

static pl_usd_items take_list(pl_usdc_cursor *cursor, item_kind kind) {
    return take_items(cursor, pl_usdc_take_number(cursor, 8), kind);
}

pl_usd_items pl_usdc_read_items(pl_usd_value value) {
    pl_usdc_cursor cursor = pl_usdc_cursor_at(value);
    pl_crate_type type = pl_usd_type_of(value);
    if (pl_usd_is_word_type(type) && pl_usd_is_array(value)) {
        return take_items(&cursor, pl_usdc_take_array_count(&cursor),
                          type == PL_CRATE_TOKEN ? TOKEN_ITEM : STRING_ITEM);
    }
    switch (value.bits & PL_CRATE_IS_INLINED ? PL_USD_NO_TYPE : type) {
    case PL_CRATE_TOKEN_VECTOR: return take_list(&cursor, TOKEN_ITEM);
    case PL_CRATE_STRING_VECTOR: return take_list(&cursor, STRING_ITEM);
    case PL_CRATE_VARIANT_SELECTION_MAP: return take_list(&cursor, SELECTION_ITEM);
    default: return (pl_usd_items){0};
    }
}

pl_usd_items pl_usdc_read_sublayers(pl_usd_value paths, pl_usd_value offsets) {
    pl_usd_items list = pl_usdc_read_items(paths);
    if (pl_usd_type_of(offsets) == PL_CRATE_LAYER_OFFSET_VECTOR) {
        pl_usdc_cursor cursor = pl_usdc_cursor_at(offsets);
        size_t count = pl_usdc_take_count(&cursor, 2 * sizeof(double));
        for (size_t i = 0; i < count && i < list.count; i++) {
            take_layer_offset(&cursor, (pl_usd_item *)&list.items[i]);
        }
    }
    return list;
}

/* A byte of flags, whose lowest says that the list is explicit, and then the lists that it flags.
 */
static pl_usd_list_op take_list_op(pl_usdc_cursor *cursor, item_kind kind) {
    static const struct {
        uint8_t flag;
        pl_usd_edit edit;
    } lists[] = {{0x02, PL_USD_EXPLICIT}, {0x04, PL_USD_ADD},    {0x20, PL_USD_PREPEND},
                 {0x40, PL_USD_APPEND},   {0x08, PL_USD_DELETE}, {0x10, PL_USD_REORDER}};
    uint64_t flags = pl_usdc_take_number(cursor, 1);
    pl_usd_list_op op = {.is_explicit = flags & 1};
    for (size_t i = 0; i < PL_COUNT_OF(lists); i++) {
        if (flags & lists[i].flag) {
            op.edits[lists[i].edit] = take_list(cursor, kind);
        }
    }
    return op;
}

/* Before version 0.8 a prim had one payload, and an empty one stood for none. */
static pl_usd_list_op take_single_payload(pl_usdc_cursor *cursor) {
    pl_usd_items one = take_items(cursor, 1, PAYLOAD_ITEM);
    one.count = one.count > 0 && (one.items->word || one.items->path);
    return (pl_usd_list_op){.is_explicit = true, .edits[PL_USD_EXPLICIT] = one};
}

pl_usd_list_op pl_usdc_read_list_op(pl_usd_value value) {
    pl_usdc_cursor cursor = pl_usdc_cursor_at(value);
    switch (pl_usd_type_of(value)) {
    case PL_CRATE_TOKEN_LIST_OP: return take_list_op(&cursor, TOKEN_ITEM);
    case PL_CRATE_STRING_LIST_OP: return take_list_op(&cursor, STRING_ITEM);
    case PL_CRATE_INT64_LIST_OP: return take_list_op(&cursor, INTEGER_ITEM);
    case PL_CRATE_PATH_LIST_OP: return take_list_op(&cursor, PATH_ITEM);
    case PL_CRATE_REFERENCE_LIST_OP: return take_list_op(&cursor, REFERENCE_ITEM);
    case PL_CRATE_PAYLOAD_LIST_OP: return take_list_op(&cursor, PAYLOAD_ITEM);
    case PL_CRATE_PAYLOAD: return take_single_payload(&cursor);
    default: return (pl_usd_list_op){0};
    }
}

/* ---- Time samples -------------------------------------------------------------------------- */

/* They are a vector of doubles, or from some writers an array. */
static bool read_times(pl_usd_value stored, double *times, size_t count) {
    pl_usdc_cursor cursor = pl_usdc_cursor_at(stored), start = cursor;
    pl_load *load = cursor.crate->load;
    pl_usd_array array = {.value = stored, .element = PL_USD_DOUBLES};
    bool is_sound = false;
    if (pl_usd_type_of(stored) == PL_CRATE_DOUBLE_VECTOR) {
        is_sound = pl_usdc_take_number(&cursor, 8) == count &&
                   pl_usdc_take(&cursor, times, count * sizeof *times);
    } else if (pl_usd_read_arrays(load, &array, 1) && array.count == count && array.width == 1) {
        memcpy(times, array.doubles, count * sizeof *times);
        pl_release(load, array.block);
        is_sound = true;
    }
    for (size_t i = 0; is_sound && i < count; i++) {
        is_sound = isfinite(times[i]);
    }
    return is_sound || pl_usdc_damaged(&start, "time samples lack a finite time for each value");
}

pl_usd_samples pl_usdc_read_samples(pl_usd_value value) {
    pl_usdc_cursor cursor = pl_usdc_cursor_at(value);
    pl_load *load = cursor.crate->load;
    pl_usdc_jump(&cursor);
    pl_usd_value stored_times = {value.layer, pl_usdc_take_number(&cursor, 8), NULL};
    pl_usdc_jump(&cursor);
    size_t count = pl_usdc_take_count(&cursor, 8);
    if (count == 0 || !pl_count_effort(load, STEPS_PER_ITEM * (uint64_t)count)) {
        return (pl_usd_samples){0};
    }
    double *times = pl_scratch_record(load, count, sizeof *times);
    pl_usd_value *values = pl_scratch_record(load, count, sizeof *values);
    if (!times || !values || !read_times(stored_times, times, count)) {
        return (pl_usd_samples){0};
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = (pl_usd_value){value.layer, pl_usdc_take_number(&cursor, 8), NULL};
    }
    return (pl_usd_samples){times, values, count};
}
