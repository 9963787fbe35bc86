/* Reads one record's values and lists, from text or binary. */
#include "formats/ply/record.h"

#include "text/number.h"

#include <inttypes.h>
#include <math.h>

pl_place pl_ply_place(const pl_ply_record *record) {
    const pl_stream *stream = record->stream;
    return record->header->is_binary
               ? (pl_place){stream->load->path, .offset = pl_stream_offset(stream)}
               : pl_model_line(stream->load, stream->line);
}

static bool fail_on_end(const pl_ply_record *record) {
    return pl_fail(record->stream->load, PLINTH_ERROR_DATA, record->place,
                   "the file ends in %.40s %" PRIu32 " of %" PRIu32
                   "; it is cut off, or a count is wrong",
                   record->element->name, record->index, record->element->count);
}

static double take_number(pl_stream *stream, pl_ply_type type, bool wants_double) {
    int32_t whole;
    float single;
    double wide;
    if (type < PL_PLY_FLOAT32 && pl_stream_try_integer(stream, &whole)) {
        return whole;
    }
    if (type < PL_PLY_FLOAT32 || wants_double) {
        return pl_parse_double(pl_stream_word(stream), &wide) ? wide : NAN;
    }
    return pl_stream_try_float(stream, &single) || pl_parse_float(pl_stream_word(stream), &single)
               ? single
               : NAN;
}

static inline bool read_value(const pl_ply_record *record, pl_ply_type type, double *value) {
    pl_stream *stream = record->stream;
    bool is_binary = record->header->is_binary;
    if (is_binary ? !pl_stream_has(stream, pl_ply_size_of(type)) : !pl_stream_find_word(stream)) {
        return fail_on_end(record);
    }
    if (is_binary) {
        *value = pl_ply_decode(stream->at, type, record->header->is_big_endian);
        stream->at += pl_ply_size_of(type);
    } else {
        *value = take_number(stream, type, record->wants_doubles);
    }
    return true;
}

static bool read_list(pl_ply_record *record, pl_ply_property property) {
    pl_load *load = record->stream->load;
    double length = 0;
    if (!read_value(record, property.length_type, &length)) {
        return false;
    }
    if (!(length >= 0 && length <= PL_PLY_MOST_ITEMS) || length != (uint32_t)length) {
        return pl_fail(load, PLINTH_ERROR_DATA, record->place,
                       "%.40s %" PRIu32 " has a list whose length is not a count",
                       record->element->name, record->index);
    }
    uint32_t count = (uint32_t)length;
    uint64_t item_size = record->header->is_binary ? pl_ply_size_of(property.type) : 2;
    if (count * item_size > pl_stream_left(record->stream)) {
        return fail_on_end(record);
    }
    pl_ply_list *list = property.role == PL_PLY_CORNERS ? &record->corners : &record->corner_uvs;
    for (uint32_t i = 0; i < count; i++) {
        double value = 0;
        if (!read_value(record, property.type, &value) ||
            (property.role != PL_PLY_UNUSED && !PL_APPEND(load, list, value))) {
            return false;
        }
    }
    return true;
}

/* A record may take several lines, but one that then ends within a line has lost step. */
static bool end_line(const pl_ply_record *record) {
    pl_stream *stream = record->stream;
    if (!pl_stream_find_word_in_line(stream)) {
        return true;
    }
    if (stream->line != record->place.line) {
        return pl_fail(stream->load, PLINTH_ERROR_DATA, record->place,
                       "%.40s %" PRIu32 " has fewer values than the header lists",
                       record->element->name, record->index);
    }
    pl_stream_line(stream);
    return pl_warn(stream->load, "extra-values", record->place,
                   "a %.40s has more values than the header lists; they are skipped",
                   record->element->name);
}

/* A header that lost its "element face" line gives the vertices a list that they lack. */
static bool lacks_last_list(const pl_ply_record *record, size_t i) {
    const pl_ply_element *element = record->element;
    return !record->header->is_binary && i > 0 && i + 1 == element->properties.count &&
           element->kind == PL_PLY_VERTICES && !pl_stream_find_word_in_line(record->stream);
}

static bool read_packed_color(pl_ply_record *record, pl_ply_type type) {
    /* Read as a float, the bits of an opaque colour may be no number, and change. */
    bool is_spelled_float = type == PL_PLY_FLOAT32 && !record->header->is_binary;
    double value = 0;
    if (!read_value(record, PL_PLY_UINT32, &value)) {
        return false;
    }
    uint32_t bits = fabs(value) <= UINT32_MAX ? (uint32_t)(int64_t)value : UINT32_MAX;
    /* Some text has the integer there. A float's bits would be tiny or, when opaque, huge. */
    if (is_spelled_float && (fabs(value) < 1 || fabs(value) > UINT32_MAX)) {
        memcpy(&bits, &(float){(float)value}, sizeof bits);
    }
    for (pl_ply_role role = PL_PLY_RED; role <= PL_PLY_ALPHA; role++) {
        record->values[role] = bits >> 8 * pl_ply_packed_byte(role) & 0xFF;
    }
    return true;
}

static inline bool read_property(pl_ply_record *record, pl_ply_property property) {
    if (property.length_type) {
        return read_list(record, property);
    }
    return property.role && property.role == record->element->packed
               ? read_packed_color(record, property.type)
               : read_value(record, property.type, &record->values[property.role]);
}

bool pl_ply_read_record(pl_ply_record *record, const pl_ply_element *element, uint32_t index) {
    if (!record->header->is_binary) {
        pl_stream_find_word(record->stream);
    }
    record->element = element;
    record->index = index;
    record->place = pl_ply_place(record);
    record->corners.count = record->corner_uvs.count = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        pl_ply_property property = element->properties.items[i];
        if (property.length_type && lacks_last_list(record, i)) {
            return pl_warn(record->stream->load, "missing-values", record->place,
                           "a vertex lacks a list that the header gives it");
        }
        if (!read_property(record, property)) {
            return false;
        }
        if (record->by_property && !property.length_type) {
            record->by_property[i] = record->values[property.role];
        }
    }
    return record->header->is_binary || end_line(record);
}
