/* Each set of deltas becomes a sparse accessor if that is smaller, however the scene stores it. */
#include "write/gltf/morphs.h"

#include "base/math/bounds.h"
#include "write/gltf/binary.h"
#include "write/gltf/layout.h"

static bool is_zero(const float *delta, size_t width) {
    static const float zeros[4] = {0};
    return pl_floats_equal(delta, zeros, width);
}

static size_t count_moved(const plinth_deltas *deltas, size_t width) {
    size_t count = 0;
    for (size_t i = 0; i < deltas->count; i++) {
        count += !is_zero(deltas->values + i * deltas->width, width);
    }
    return count;
}

static plinth_bounds range_of(const plinth_deltas *deltas, size_t vertex_count) {
    plinth_bounds range = deltas->count < vertex_count ? (plinth_bounds){0} : pl_empty_bounds();
    for (size_t i = 0; i < deltas->count; i++) {
        pl_include_point(&range, deltas->values + 3 * i);
    }
    return range;
}

static void store_sparse(pl_writer *writer, const plinth_deltas *deltas, pl_accessor *accessor) {
    size_t count = accessor->sparse_count, size = accessor->width * sizeof(float);
    uint32_t *vertices = pl_scratch_record(writer->load, count, sizeof *vertices);
    char *values = pl_scratch_record(writer->load, count, size);
    for (size_t i = 0, next = 0; vertices && values && i < deltas->count; i++) {
        const float *delta = deltas->values + i * deltas->width;
        if (!is_zero(delta, accessor->width)) {
            vertices[next] = deltas->vertices ? deltas->vertices[i] : (uint32_t)i;
            memcpy(values + size * next++, delta, size);
        }
    }
    accessor->sparse_indices.view =
        pl_add_view(writer, (pl_view){.bytes = {(const char *)vertices, count * sizeof *vertices}});
    accessor->sparse_values.view = pl_add_view(writer, (pl_view){.bytes = {values, count * size}});
}

static void store_dense(pl_writer *writer, const plinth_deltas *deltas, pl_accessor *accessor) {
    size_t size = accessor->width * sizeof(float);
    bool is_ready = !deltas->vertices && deltas->width == accessor->width;
    char *copy = is_ready ? NULL : pl_scratch_record(writer->load, accessor->count, size);
    for (size_t i = 0; copy && i < deltas->count; i++) {
        memcpy(copy + size * (deltas->vertices ? deltas->vertices[i] : i),
               deltas->values + i * deltas->width, size);
    }
    accessor->view = pl_add_view(
        writer,
        (pl_view){.bytes = {is_ready ? (const char *)deltas->values : copy, accessor->count * size},
                  .vertex_stride = size});
}

static size_t width_of(const plinth_attribute *attribute) {
    return attribute->semantic == PLINTH_TANGENT ? 3 : pl_gltf_component_count(attribute);
}

uint32_t pl_add_plain_deltas(pl_writer *writer, const plinth_part *part,
                             const plinth_attribute *attribute, const plinth_deltas *deltas) {
    static const plinth_deltas none = {0};
    deltas = deltas ? deltas : &none;
    size_t width = width_of(attribute);
    size_t moved = count_moved(deltas, width);
    bool is_position = attribute->semantic == PLINTH_POSITION;
    const plinth_bounds range =
        is_position ? range_of(deltas, part->vertex_count) : (plinth_bounds){0};
    pl_accessor accessor = {.view = PL_NONE,
                            .component = PL_GLTF_FLOAT,
                            .count = part->vertex_count,
                            .width = width,
                            .range = is_position ? &range : NULL};
    /* A sparse accessor's JSON takes as much room as some vertices do. */
    enum {
        OVERHEAD = 40
    };
    if (moved > 0 && moved * (width + 1) + OVERHEAD < part->vertex_count * width) {
        accessor.sparse_count = moved;
        store_sparse(writer, deltas, &accessor);
    } else if (moved > 0) {
        store_dense(writer, deltas, &accessor);
    }
    return pl_add_accessor(writer, accessor);
}

uint32_t pl_add_cooked_deltas(pl_writer *writer, plinth_semantic semantic,
                              const pl_column *attribute, const pl_cooked_deltas *deltas) {
    bool is_position = semantic == PLINTH_POSITION;
    if (deltas->values.bytes && !deltas->vertices.bytes) {
        return pl_add_column(writer, &deltas->values,
                             is_position ? PL_PER_VERTEX_POSITIONS : PL_PER_VERTEX);
    }
    plinth_bounds range = {0};
    pl_accessor accessor = {.view = PL_NONE,
                            .component = PL_GLTF_FLOAT,
                            .count = attribute->count,
                            .width = semantic == PLINTH_TANGENT ? 3 : attribute->width,
                            .range = is_position ? &range : NULL};
    if (deltas->vertices.bytes) {
        pl_include_bounds(&range, &deltas->values.range);
        accessor.sparse_count = deltas->vertices.count;
        accessor.sparse_indices = pl_add_to_compressed_view(writer, &deltas->vertices, false);
        accessor.sparse_values = pl_add_to_compressed_view(writer, &deltas->values, false);
        return pl_add_accessor(writer, accessor);
    }
    /* One accessor of zeros does for all the targets that leave a part alone. */
    const uint64_t key[] = {accessor.count, accessor.width, is_position};
    uint32_t *zeros =
        pl_table_place(writer->load, &writer->accessors_by_values, UINT64_MAX, PL_KEY_OF(key));
    if (zeros && *zeros == PL_NONE) {
        *zeros = pl_add_accessor(writer, accessor);
    }
    return zeros ? *zeros : PL_NONE;
}
