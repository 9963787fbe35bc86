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
    accessor->sparse_index_view =
        pl_add_view(writer, (pl_view){.bytes = {(const char *)vertices, count * sizeof *vertices}});
    accessor->sparse_value_view = pl_add_view(writer, (pl_view){.bytes = {values, count * size}});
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

static uint32_t add_deltas(pl_writer *writer, const plinth_part *part,
                           const plinth_attribute *attribute, const plinth_deltas *deltas) {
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

static const plinth_deltas *find_deltas(const plinth_morph *morph,
                                        const plinth_attribute *attribute) {
    for (size_t i = 0; i < morph->deltas_count; i++) {
        if (morph->deltas[i]->semantic == attribute->semantic &&
            morph->deltas[i]->set == attribute->set) {
            return morph->deltas[i];
        }
    }
    return NULL;
}

/* A bit for each of the buffers' attributes that any target changes. A target may not be empty. */
static uint64_t find_morphed(const plinth_part *part) {
    uint64_t morphed = 0, position = 0;
    for (size_t i = 0; i < part->buffers->attribute_count; i++) {
        const plinth_attribute *attribute = part->buffers->attributes[i];
        position |= (uint64_t)(attribute->semantic == PLINTH_POSITION) << i;
        for (size_t target = 0; target < part->morph_count; target++) {
            morphed |= (uint64_t)(find_deltas(part->morphs[target], attribute) != NULL) << i;
        }
    }
    return morphed ? morphed : position;
}

/* Every target names the same attributes, since three.js fills a gap with the vertices themselves.
 */
void pl_write_morph_targets(pl_writer *writer, const plinth_part *part) {
    static const plinth_deltas none = {0};
    if (part->morph_count == 0) {
        return;
    }
    uint64_t morphed = find_morphed(part);
    pl_json_begin_array(writer->json, "targets");
    for (size_t target = 0; target < part->morph_count && !pl_failed(writer->load); target++) {
        pl_json_begin_object(writer->json, NULL);
        for (uint64_t left = morphed; left; left &= left - 1) {
            const plinth_attribute *attribute = part->buffers->attributes[pl_lowest_bit(left)];
            const plinth_deltas *deltas = find_deltas(part->morphs[target], attribute);
            pl_json_put_integer(
                writer->json,
                pl_name_gltf_attribute(part->buffers, attribute->semantic, attribute->set).text,
                add_deltas(writer, part, attribute, deltas ? deltas : &none));
        }
        pl_json_end_object(writer->json);
    }
    pl_json_end_array(writer->json);
}
