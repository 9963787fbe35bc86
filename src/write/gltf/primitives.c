/* A part's accessors point into the scene's buffers as they are, or else at its cooked columns. */
#include "write/gltf/primitives.h"

#include "base/math/bounds.h"
#include "mesh/layout/encode.h"
#include "scene/corners.h"
#include "write/cook/attributes.h"
#include "write/cook/deltas.h"
#include "write/gltf/custom_attributes.h"
#include "write/gltf/layout.h"
#include "write/gltf/metadata.h"
#include "write/gltf/morphs.h"

#define QUANTIZATION "KHR_mesh_quantization"

/* ---- From the scene's buffers -------------------------------------------------------------- */

/* The views of one set of the scene's buffers. */
typedef struct buffer_views {
    uint32_t streams[PLINTH_MAX_STREAMS], indices;
} buffer_views;

static buffer_views add_views(pl_writer *writer, const plinth_buffers *buffers) {
    buffer_views views;
    memset(&views, 0xFF, sizeof views);
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        uint32_t index = buffers->attributes[i]->stream;
        const plinth_stream *stream = buffers->streams[index];
        if (buffers->attributes[i]->semantic != PLINTH_CUSTOM && views.streams[index] == PL_NONE) {
            views.streams[index] = pl_add_view(
                writer, (pl_view){{stream->vertices, buffers->vertex_count * stream->stride},
                                  stream->stride,
                                  false});
        }
    }
    if (buffers->index_size > 0) {
        views.indices = pl_add_view(
            writer,
            (pl_view){{buffers->indices, buffers->index_count * buffers->index_size}, 0, true});
    }
    return views;
}

static pl_gltf_component component_of(plinth_component_type type) {
    switch (type) {
    case PLINTH_SNORM8: return PL_GLTF_INT8;
    case PLINTH_UINT8:
    case PLINTH_UNORM8: return PL_GLTF_UINT8;
    case PLINTH_SNORM16: return PL_GLTF_INT16;
    case PLINTH_UINT16:
    case PLINTH_UNORM16: return PL_GLTF_UINT16;
    default: return PL_GLTF_FLOAT; /* layout.c refuses the other types */
    }
}

/* glTF wants the extremes as they are stored, so for a normalised type they are integers. */
static plinth_bounds stored_range(const plinth_part *part, plinth_component_type type) {
    if (type == PLINTH_FLOAT32) {
        return part->bounds;
    }
    plinth_bounds range = pl_empty_bounds();
    for (size_t i = 0; i < part->vertex_count; i++) {
        float point[4];
        plinth_read_attribute(part->buffers, PLINTH_POSITION, 0, part->first_vertex + i, 1, 4,
                              point);
        pl_include_point(&range, point);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        range.min[axis] = (float)round(range.min[axis] * pl_component_kind_of(type)->one);
        range.max[axis] = (float)round(range.max[axis] * pl_component_kind_of(type)->one);
    }
    return range;
}

/* glTF has no base vertex, so the accessor starts at the part's first. */
static uint32_t add_attribute(pl_writer *writer, const plinth_part *part, const buffer_views *views,
                              const plinth_attribute *attribute) {
    if (attribute->semantic == PLINTH_CUSTOM) {
        return PL_NONE; /* it is written from the part's own floats */
    }
    bool is_position = attribute->semantic == PLINTH_POSITION;
    const plinth_bounds range =
        is_position ? stored_range(part, attribute->type) : (plinth_bounds){0};
    if (pl_needs_quantization(attribute)) {
        pl_use_extension(writer, QUANTIZATION, true);
    }
    return pl_add_accessor(
        writer, (pl_accessor){.view = views->streams[attribute->stream],
                              .offset = (uint64_t)part->first_vertex *
                                            part->buffers->streams[attribute->stream]->stride +
                                        attribute->offset,
                              .component = component_of(attribute->type),
                              .is_normalized = attribute->type != PLINTH_FLOAT32 &&
                                               attribute->semantic != PLINTH_JOINTS,
                              .count = part->vertex_count,
                              .width = pl_gltf_component_count(attribute),
                              .range = is_position ? &range : NULL});
}

static uint32_t add_indices(pl_writer *writer, const plinth_part *part, plinth_lod level,
                            const buffer_views *views) {
    size_t size = part->buffers->index_size;
    pl_accessor accessor = {.view = views->indices,
                            .offset = (uint64_t)level.first_index * size,
                            .component = size == sizeof(uint16_t) ? PL_GLTF_UINT16 : PL_GLTF_UINT32,
                            .count = level.index_count,
                            .width = 1};
    /* A scene with absolute_indices needs a copy that counts from the part's first vertex. */
    char *copy = part->base_vertex == part->first_vertex
                     ? NULL
                     : pl_scratch_record(writer->load, level.index_count, size);
    if (copy) {
        for (size_t i = 0; i < level.index_count; i++) {
            uint32_t index = (uint32_t)pl_level_vertex(part, level, i);
            memcpy(copy + i * size, &index, size); /* its low bytes come first */
        }
        accessor.view = pl_add_view(writer, (pl_view){{copy, level.index_count * size}, 0, true});
        accessor.offset = 0;
    }
    return pl_add_accessor(writer, accessor);
}

static bool make_room(pl_load *load, const plinth_part *part, bool has_indices, uint64_t morphed,
                      pl_primitive *primitive) {
    size_t attribute_count = pl_column_count(part), level_count = 1 + part->lod_count;
    uint32_t *room = pl_scratch_record(
        load, attribute_count + level_count + part->morph_count * pl_count_attributes(morphed),
        sizeof *room);
    if (room) {
        *primitive = (pl_primitive){room, has_indices ? room + attribute_count : NULL, morphed,
                                    room + attribute_count + level_count};
    }
    return room != NULL;
}

static void add_part(pl_writer *writer, const plinth_part *part, const buffer_views *views,
                     pl_primitive *out) {
    const plinth_buffers *buffers = part->buffers;
    if (!make_room(writer->load, part, buffers->index_size > 0, pl_find_morphed(part, UINT64_MAX),
                   out)) {
        return;
    }
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        out->attributes[i] = add_attribute(writer, part, views, buffers->attributes[i]);
    }
    for (size_t i = 0; i < part->custom_attribute_count; i++) {
        out->attributes[buffers->attribute_count + i] = pl_add_custom_attribute(
            writer, part->custom_attributes[i], part->vertex_count, PL_PER_VERTEX);
    }
    for (size_t level = 0; out->indices && level <= part->lod_count; level++) {
        out->indices[level] = add_indices(writer, part, pl_level_of(part, level), views);
    }
    uint32_t *next = out->deltas;
    for (size_t target = 0; target < part->morph_count && !pl_failed(writer->load); target++) {
        for (uint64_t left = out->morphed; left; left &= left - 1) {
            const plinth_attribute *attribute = buffers->attributes[pl_lowest_bit(left)];
            *next++ = pl_add_plain_deltas(writer, part, attribute,
                                          pl_find_deltas(part->morphs[target], attribute));
        }
    }
}

static void add_parts(pl_writer *writer, pl_primitive *out) {
    const plinth_scene *scene = writer->scene;
    buffer_views *views = pl_scratch_record(writer->load, scene->buffers_count, sizeof *views);
    for (size_t i = 0; views && i < scene->buffers_count; i++) {
        views[i] = add_views(writer, scene->buffers[i]);
    }
    for (size_t i = 0; views && i < scene->mesh_count; i++) {
        const plinth_mesh *mesh = scene->meshes[i];
        for (size_t k = 0; k < mesh->part_count && !pl_failed(writer->load); k++) {
            add_part(writer, mesh->parts[k], &views[mesh->parts[k]->buffers->index], out++);
        }
    }
}

/* ---- From columns -------------------------------------------------------------------------- */

static void add_cooked_part(pl_writer *writer, const pl_cooked_part *part, pl_primitive *out) {
    const plinth_part *source = part->source;
    const plinth_buffers *buffers = source->buffers;
    if (!make_room(writer->load, source, part->indices != NULL, part->morphed, out)) {
        return;
    }
    for (size_t i = 0; i < pl_column_count(source); i++) {
        const pl_column *column = &part->attributes[i];
        bool is_custom = i >= buffers->attribute_count;
        bool is_position = !is_custom && buffers->attributes[i]->semantic == PLINTH_POSITION;
        out->attributes[i] =
            is_custom && part->keeps_customs && !column->bytes
                ? pl_add_custom_attribute(writer,
                                          source->custom_attributes[i - buffers->attribute_count],
                                          0, PL_PER_VERTEX)
                : pl_add_column(writer, column,
                                is_position ? PL_PER_VERTEX_POSITIONS : PL_PER_VERTEX);
        if (column->filter == PL_MESHOPT_OCTAHEDRAL) {
            pl_use_extension(writer, QUANTIZATION, true);
        }
    }
    for (size_t level = 0; out->indices && level <= source->lod_count; level++) {
        out->indices[level] = pl_add_column(writer, &part->indices[level], PL_PLAIN_DATA);
    }
    for (size_t target = 0, next = 0; target < source->morph_count; target++) {
        for (uint64_t left = out->morphed; left; left &= left - 1, next++) {
            size_t index = pl_lowest_bit(left);
            out->deltas[next] = pl_add_cooked_deltas(writer, buffers->attributes[index]->semantic,
                                                     &part->attributes[index], &part->deltas[next]);
        }
    }
}

static void add_cooked_parts(pl_writer *writer, pl_primitive *out) {
    const pl_cooking *cooking = writer->cooking;
    pl_primitive *distinct =
        pl_scratch_record(writer->load, cooking->parts.count, sizeof *distinct);
    for (size_t i = 0; i < cooking->parts.count && !pl_failed(writer->load); i++) {
        add_cooked_part(writer, &cooking->parts.items[i], &distinct[i]);
    }
    for (size_t i = 0; distinct && i < cooking->part_numbers.count; i++) {
        out[i] = distinct[cooking->part_numbers.items[i]];
    }
}

const pl_primitive *pl_add_primitives(pl_writer *writer) {
    size_t count = 0;
    for (size_t i = 0; i < writer->scene->mesh_count; i++) {
        count += writer->scene->meshes[i]->part_count;
    }
    pl_primitive *primitives = pl_scratch_record(writer->load, count, sizeof *primitives);
    if (primitives) {
        (writer->cooking ? add_cooked_parts : add_parts)(writer, primitives);
    }
    return pl_failed(writer->load) ? NULL : primitives;
}
