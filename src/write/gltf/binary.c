/* Writes the JSON of views and accessors, each into a list of its own, as they are added. */
#include "write/gltf/binary.h"

enum {
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963
};

uint32_t pl_add_view(pl_writer *writer, pl_view view) {
    pl_json_writer *json = &writer->views.json;
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "buffer", 0);
    pl_json_put_integer(json, "byteOffset", writer->binary_size);
    pl_json_put_integer(json, "byteLength", view.bytes.size);
    if (view.vertex_stride > 0) {
        pl_json_put_integer(json, "byteStride", view.vertex_stride);
        pl_json_put_integer(json, "target", ARRAY_BUFFER);
    } else if (view.holds_indices) {
        pl_json_put_integer(json, "target", ELEMENT_ARRAY_BUFFER);
    }
    pl_json_end_object(json);
    (void)PL_APPEND(writer->load, &writer->binary, view.bytes);
    writer->binary_size += pl_gltf_aligned(view.bytes.size);
    return writer->views.item_count++;
}

static const char *type_of(size_t width) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    return width <= 4 ? types[width - 1] : width == 9 ? "MAT3" : "MAT4";
}

static void write_sparse(pl_json_writer *json, const pl_accessor *accessor) {
    pl_json_begin_object(json, "sparse");
    pl_json_put_integer(json, "count", accessor->sparse_count);
    pl_json_begin_object(json, "indices");
    pl_json_put_integer(json, "bufferView", accessor->sparse_index_view);
    pl_json_put_integer(json, "componentType", PL_GLTF_UINT32);
    pl_json_end_object(json);
    pl_json_begin_object(json, "values");
    pl_json_put_integer(json, "bufferView", accessor->sparse_value_view);
    pl_json_end_object(json);
    pl_json_end_object(json);
}

uint32_t pl_add_accessor(pl_writer *writer, pl_accessor accessor) {
    pl_json_writer *json = &writer->accessors.json;
    pl_json_begin_object(json, NULL);
    if (accessor.view != PL_NONE) {
        pl_json_put_integer(json, "bufferView", accessor.view);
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

uint32_t pl_add_floats(pl_writer *writer, const float *values, size_t count, size_t width,
                       pl_float_use use) {
    if (!values) {
        return PL_NONE; /* the write has failed for lack of memory */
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
