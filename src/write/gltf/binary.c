/* Writes the JSON of accessors into a list of its own, as they are added. */
#include "write/gltf/binary.h"

typedef struct pl_listed_column {
    pl_span bytes;
    uint32_t accessor;
} pl_listed_column;

static const char *type_of(size_t width) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    return width <= 4 ? types[width - 1] : width == 9 ? "MAT3" : "MAT4";
}

static void write_place(pl_json_writer *json, pl_view_place place) {
    pl_json_put_integer(json, "bufferView", place.view);
    if (place.offset > 0) {
        pl_json_put_integer(json, "byteOffset", place.offset);
    }
}

static void write_sparse(pl_json_writer *json, const pl_accessor *accessor) {
    pl_json_begin_object(json, "sparse");
    pl_json_put_integer(json, "count", accessor->sparse_count);
    pl_json_begin_object(json, "indices");
    write_place(json, accessor->sparse_indices);
    pl_json_put_integer(json, "componentType", PL_GLTF_UINT32);
    pl_json_end_object(json);
    pl_json_begin_object(json, "values");
    write_place(json, accessor->sparse_values);
    pl_json_end_object(json);
    pl_json_end_object(json);
}

uint32_t pl_add_accessor(pl_writer *writer, pl_accessor accessor) {
    pl_json_writer *json = &writer->accessors.json;
    pl_json_begin_object(json, NULL);
    if (accessor.view != PL_NONE) {
        pl_json_put_integer(json, "bufferView", accessor.view);
    }
    if (accessor.view != PL_NONE && (accessor.offset > 0 || !writer->cooking)) {
        pl_json_put_integer(json, "byteOffset", accessor.offset);
    }
    pl_json_put_integer(json, "componentType", accessor.component);
    if (accessor.is_normalized) {
        pl_json_put_bool(json, "normalized", true);
    }
    pl_json_put_integer(json, "count", accessor.count);
    pl_json_put_string(json, "type", type_of(accessor.width));
    if (accessor.range) {
        pl_json_put_floats(json, "min", accessor.range->min, accessor.width);
        pl_json_put_floats(json, "max", accessor.range->max, accessor.width);
    }
    if (accessor.sparse_count > 0) {
        write_sparse(json, &accessor);
    }
    pl_json_end_object(json);
    return writer->accessors.item_count++;
}

static uint32_t add_new_column(pl_writer *writer, const pl_column *column, pl_accessor_use use) {
    pl_view_place place = pl_add_to_compressed_view(writer, column, use >= PL_PER_VERTEX);
    bool has_range = use == PL_TIMES || use == PL_PER_VERTEX_POSITIONS;
    return pl_add_accessor(writer, (pl_accessor){.view = place.view,
                                                 .offset = place.offset,
                                                 .component = column->component,
                                                 .is_normalized = column->is_normalized,
                                                 .count = column->count,
                                                 .width = column->width,
                                                 .range = has_range ? &column->range : NULL});
}

uint32_t pl_add_column(pl_writer *writer, const pl_column *column, pl_accessor_use use) {
    if (!column->bytes) {
        return PL_NONE;
    }
    const pl_span bytes = {column->bytes, column->size};
    const uint64_t key[] = {pl_hash_span(0, bytes), column->count,  column->width,
                            column->component,      column->mode,   column->filter,
                            column->is_normalized,  writer->content};
    uint32_t *index = pl_table_place(writer->load, &writer->columns_by_hash, use, PL_KEY_OF(key));
    if (index && *index != PL_NONE && pl_span_equals(writer->columns.items[*index].bytes, bytes)) {
        return writer->columns.items[*index].accessor;
    }
    const pl_listed_column listed = {bytes, add_new_column(writer, column, use)};
    if (index && PL_APPEND(writer->load, &writer->columns, listed)) {
        *index = (uint32_t)writer->columns.count - 1;
    }
    return listed.accessor;
}

uint32_t pl_add_floats(pl_writer *writer, const float *values, size_t count, size_t width,
                       pl_accessor_use use) {
    if (!values) {
        return PL_NONE; /* the write has failed for lack of memory */
    }
    if (writer->cooking) {
        const pl_column column = pl_float_column(writer->load, values, count, width);
        return pl_add_column(writer, &column, use);
    }
    size_t stride = width * sizeof(float);
    pl_view view = {
        {(const char *)values, count * stride}, use == PL_PER_VERTEX ? stride : 0, false};
    const plinth_bounds first_and_last = {{values[0]}, {values[count - 1]}};
    return pl_add_accessor(writer,
                           (pl_accessor){.view = pl_add_view(writer, view),
                                         .component = PL_GLTF_FLOAT,
                                         .count = count,
                                         .width = width,
                                         .range = use == PL_TIMES ? &first_and_last : NULL});
}
