/* A record's numbers, from however the file packs them to the type that the caller wants. */
#include "base/inflate.h"
#include "base/limits.h"
#include "base/memory.h"
#include "formats/fbx/syntax/numbers.h"
#include "formats/fbx/syntax/twins.h"

#include <math.h>

typedef struct output {
    const pl_fbx_document *document;
    const pl_fbx_record *record;
    pl_fbx_element element;
    void *items;
} output;

static const char element_letters[] = {
    [PL_FBX_FLOATS] = 'F', [PL_FBX_DOUBLES] = 'D', [PL_FBX_INT32S] = 'I', [PL_FBX_INT64S] = 'L'};

static bool is_number(const pl_fbx_value *value) {
    return value->type == PL_FBX_INTEGER || value->type == PL_FBX_REAL;
}

size_t pl_fbx_count(const pl_fbx_record *record) {
    if (!record || record->array) {
        return record ? record->array->count : 0;
    }
    size_t count = 0;
    while (count < record->value_count && is_number(&record->values[count])) {
        count++;
    }
    return count;
}

PL_SPECIALIZED int64_t as_integer(pl_fbx_value value) {
    if (value.type == PL_FBX_INTEGER) {
        return value.as.integer;
    }
    return fabs(value.as.real) < 0x1p63 ? (int64_t)value.as.real : INT64_MAX;
}

/* Text spells flags and the bits of floats as signed or as unsigned, so both fit. Anything larger
 * becomes a number that is no valid index. */
PL_SPECIALIZED int32_t as_int32(int64_t integer) {
    return integer >= INT32_MIN && integer <= UINT32_MAX ? (int32_t)integer : INT32_MAX;
}

PL_SPECIALIZED void put(pl_fbx_element element, void *items, size_t i, pl_fbx_value value) {
    double real = value.type == PL_FBX_REAL ? value.as.real : (double)value.as.integer;
    switch (element) {
    case PL_FBX_FLOATS: ((float *)items)[i] = (float)real; break;
    case PL_FBX_DOUBLES: ((double *)items)[i] = real; break;
    case PL_FBX_INT32S: ((int32_t *)items)[i] = as_int32(as_integer(value)); break;
    case PL_FBX_INT64S: ((int64_t *)items)[i] = as_integer(value); break;
    }
}

static bool needs_no_conversion(const output *out) {
    const pl_fbx_array *array = out->record->array;
    return array->letter == element_letters[out->element] && !array->is_big_endian;
}

static void narrow_doubles(float *restrict floats, const char *restrict doubles, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double real;
        memcpy(&real, doubles + i * sizeof real, sizeof real);
        floats[i] = (float)real;
    }
}

static void convert_plain(const output *out, const char *bytes) {
    const pl_fbx_array *array = out->record->array;
    size_t size = pl_fbx_number_size(array->letter);
    if (needs_no_conversion(out)) {
        memcpy(out->items, bytes, array->count * size);
    } else if (array->letter == 'D' && out->element == PL_FBX_FLOATS && !array->is_big_endian) {
        narrow_doubles(out->items, bytes, array->count);
    } else {
        for (size_t i = 0; i < array->count; i++) {
            put(out->element, out->items, i,
                pl_fbx_load_number(array->letter, bytes + i * size, array->is_big_endian));
        }
    }
}

static bool inflate_array(const output *out, void *plain, size_t size) {
    const pl_fbx_record *record = out->record;
    pl_load *load = out->document->load;
    return pl_inflate(load, PL_DEFLATE_ZLIB, record->array->bytes, plain, size) ||
           pl_fail(load, PLINTH_ERROR_DATA, pl_fbx_place(out->document, record),
                   "the record \"%.*s\" is damaged: it doesn't inflate to its %zu numbers",
                   PL_SPAN_ARGS(record->name), record->array->count);
}

static bool inflate_and_convert(const output *out) {
    const pl_fbx_array *array = out->record->array;
    size_t size = array->count * pl_fbx_number_size(array->letter);
    if (needs_no_conversion(out)) {
        return inflate_array(out, out->items, size);
    }
    char *plain = pl_allocate(out->document->load, array->count, pl_fbx_number_size(array->letter));
    if (!plain || !inflate_array(out, plain, size)) {
        return false;
    }
    convert_plain(out, plain);
    pl_release(out->document->load, plain);
    return true;
}

static bool convert_deflated(const output *out) {
    const pl_fbx_array *array = out->record->array;
    size_t size = array->count * pl_fbx_number_size(element_letters[out->element]);
    const void *twin = pl_fbx_find_twin(out->document, array, out->element);
    if (twin) {
        memcpy(out->items, twin, size);
        return true;
    }
    if (!inflate_and_convert(out)) {
        return false;
    }
    pl_fbx_note_inflated(out->document, array, out->element, out->items, size);
    return true;
}

static void convert_tagged(const output *out) {
    const pl_fbx_array *array = out->record->array;
    const char *at = array->bytes.start;
    for (size_t i = 0; i < array->count; i++) {
        put(out->element, out->items, i, pl_fbx_load_number(*at, at + 1, array->is_big_endian));
        at += 1 + pl_fbx_number_size(*at);
    }
}

static const char *skip_separators(const char *at, const char *end) {
    while (at < end && (pl_fbx_is_separator(*at) || *at == ';')) {
        at = *at == ';' ? pl_fbx_skip_comment(at, end) : at + 1;
    }
    return at;
}

static const char *skip_word(const char *at, const char *end) {
    while (at < end && !pl_fbx_is_separator(*at) && *at != ';') {
        at++;
    }
    return at;
}

static bool convert_spelled(const output *out) {
    const pl_fbx_array *array = out->record->array;
    const char *at = array->bytes.start;
    const char *end = at + array->bytes.size;
    for (size_t i = 0; i < array->count; i++) {
        const char *start = skip_separators(at, end);
        at = skip_word(start, end);
        pl_span word = pl_span_between(start, at);
        pl_fbx_value value;
        if (!pl_fbx_parse_number(word, &value)) {
            return pl_fail(out->document->load, PLINTH_ERROR_DATA,
                           pl_fbx_place(out->document, out->record),
                           "the record \"%.*s\" has \"%.*s\" among its numbers",
                           PL_SPAN_ARGS(out->record->name), PL_SPAN_ARGS(word));
        }
        put(out->element, out->items, i, value);
    }
    return true;
}

static bool convert(const output *out, size_t count) {
    const pl_fbx_array *array = out->record->array;
    if (!array) {
        for (size_t i = 0; i < count; i++) {
            put(out->element, out->items, i, out->record->values[i]);
        }
        return true;
    }
    switch (array->packing) {
    case PL_FBX_PLAIN: convert_plain(out, array->bytes.start); break;
    case PL_FBX_TAGGED: convert_tagged(out); break;
    case PL_FBX_DEFLATED: return convert_deflated(out);
    case PL_FBX_SPELLED: return convert_spelled(out);
    }
    return true;
}

static bool may_inflate(const pl_fbx_document *document, const pl_fbx_record *record) {
    const pl_fbx_array *array = record ? record->array : NULL;
    return !array || array->packing != PL_FBX_DEFLATED ||
           pl_count_inflated(document->load, pl_fbx_place(document, record),
                             (uint64_t)array->count * pl_fbx_number_size(array->letter));
}

void *pl_fbx_read_array(const pl_fbx_document *document, const pl_fbx_record *record,
                        pl_fbx_element element) {
    size_t count = pl_fbx_count(record);
    if (!may_inflate(document, record) || !pl_count_effort(document->load, count)) {
        return NULL;
    }
    void *items = pl_allocate(document->load, count, pl_fbx_number_size(element_letters[element]));
    output out = {document, record, element, items};
    return items && (!record || count == 0 || convert(&out, count)) ? items : NULL;
}
