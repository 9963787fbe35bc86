/* Writes vertices an attribute and a batch at a time: gathered, encoded and then put in place. */
#include "mesh/layout/vertices.h"

#include "base/math/bounds.h"
#include "base/math/float4.h"
#include "base/memory.h"
#include "mesh/custom.h"
#include "mesh/layout/encode.h"
#include "mesh/layout/weights.h"

#define PADDED_SIZE (4 * sizeof(float))

/* Items that lie `stride` bytes apart, to be taken in the order of `picks` unless that is NULL. */
typedef struct column {
    const void *start;
    size_t stride;
    const uint32_t *picks;
} column;

PL_SPECIALIZED void copy_items_of_size(column from, char *to, size_t stride, size_t count,
                                       size_t size) {
    const char *start = from.start;
    if (from.picks) {
        for (size_t i = 0; i < count; i++) {
            memcpy(to + i * stride, start + from.picks[i] * from.stride, size);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            memcpy(to + i * stride, start + i * from.stride, size);
        }
    }
}

/* A constant size makes each copy a move or two. */
static void copy_items(column from, void *to, size_t stride, size_t count, size_t size) {
    switch (size) {
    case 1: copy_items_of_size(from, to, stride, count, 1); break;
    case 2: copy_items_of_size(from, to, stride, count, 2); break;
    case 3: copy_items_of_size(from, to, stride, count, 3); break;
    case 4: copy_items_of_size(from, to, stride, count, 4); break;
    case 6: copy_items_of_size(from, to, stride, count, 6); break;
    case 8: copy_items_of_size(from, to, stride, count, 8); break;
    case 12: copy_items_of_size(from, to, stride, count, 12); break;
    case 16: copy_items_of_size(from, to, stride, count, 16); break;
    default: copy_items_of_size(from, to, stride, count, size);
    }
}

/* Where the range's vertices have the float that is at `first_value` in the first of all. */
static column column_of(const pl_geometry *geometry, const float *first_value, pl_range range) {
    size_t stride = geometry->width * sizeof(float);
    return geometry->part->buffers->index_size == 0
               ? (column){first_value, stride, geometry->indices + range.first}
               : (column){first_value + (size_t)range.first * geometry->width, stride, NULL};
}

static char *place_of(const plinth_part *part, size_t stream, uint32_t vertex) {
    const plinth_stream *target = part->buffers->streams[stream];
    return (char *)target->vertices + ((size_t)part->first_vertex + vertex) * target->stride;
}

/* Where the values of one of the geometry's channels are, or else its fallback. They are copied to
 * `padded`, with four floats each, unless they can be stored as they are. */
static column find_values(const pl_geometry *geometry, const plinth_attribute *attribute,
                          pl_range range, float *padded) {
    pl_channel_id id = pl_find_channel(attribute->semantic, attribute->set);
    const float *given = id < PL_CHANNEL_COUNT ? pl_values_of(geometry, id) : NULL;
    const column fallback = {pl_fallback_of(attribute->semantic, attribute->set), 0, NULL};
    column from = given ? column_of(geometry, given, range) : fallback;
    uint32_t width = PL_MIN(given ? pl_channel_width(id) : 4, attribute->component_count);
    if (attribute->type == PLINTH_FLOAT32 && width == attribute->component_count) {
        return from;
    }
    copy_items(fallback, padded, PADDED_SIZE, range.count, PADDED_SIZE);
    copy_items(from, padded, PADDED_SIZE, range.count, width * sizeof(float));
    return (column){padded, PADDED_SIZE, NULL};
}

/* The same for any attribute. */
static column gather_values(const pl_load *load, const pl_geometry *geometry,
                            const plinth_attribute *attribute, pl_range range, float *padded) {
    if (attribute->semantic == PLINTH_CUSTOM) {
        memset(padded, 0, range.count * PADDED_SIZE);
        pl_copy_custom_values(geometry, load->options.custom_names[attribute->set], 0, range, 4,
                              padded);
        for (size_t i = 0; i < 4 * (size_t)range.count; i++) {
            padded[i] = i % 4 < attribute->component_count ? padded[i] : 0;
        }
        return (column){padded, PADDED_SIZE, NULL};
    }
    bool is_skin = attribute->semantic == PLINTH_JOINTS || attribute->semantic == PLINTH_WEIGHTS;
    pl_weight_room room = is_skin ? pl_weight_room_of(&load->options) : (pl_weight_room){0};
    if (room.count == 0 || !pl_needs_fitting(geometry, room)) {
        return find_values(geometry, attribute, range, padded);
    }
    const uint32_t *picks = column_of(geometry, geometry->vertices, range).picks;
    for (size_t i = 0; i < range.count; i++) {
        pl_fit_influences(geometry, picks ? picks[i] : range.first + i, room, attribute,
                          padded + 4 * i);
    }
    return (column){padded, PADDED_SIZE, NULL};
}

/* Returns how many components were clamped. */
static size_t write_attribute(const pl_load *load, const pl_geometry *geometry,
                              const plinth_attribute *attribute, pl_range range) {
    float padded[PL_BATCH_SIZE * 4];
    column from = gather_values(load, geometry, attribute, range, padded);
    pl_batch encoded;
    size_t clamped = 0;
    if (attribute->type != PLINTH_FLOAT32) {
        pl_encoder encoder =
            pl_make_encoder(attribute->type, pl_signed_components(attribute), load->cpu);
        const pl_component_kind *type = pl_component_kind_of(attribute->type);
        clamped = pl_encode(&encoder, padded, range.count, &encoded);
        from = (column){&encoded, type->packed ? type->size : 4 * type->size, NULL};
    }
    copy_items(from, place_of(geometry->part, attribute->stream, range.first) + attribute->offset,
               geometry->part->buffers->streams[attribute->stream]->stride, range.count,
               pl_attribute_size(attribute));
    return clamped;
}

static void write_in_layout(const pl_load *load, const pl_geometry *geometry, pl_range range,
                            _Atomic uint64_t *clamped) {
    const plinth_buffers *buffers = geometry->part->buffers;
    for (size_t i = 0; i < buffers->stream_count; i++) {
        memset(place_of(geometry->part, i, range.first), 0,
               range.count * buffers->streams[i]->stride);
    }
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        size_t count = write_attribute(load, geometry, buffers->attributes[i], range);
        if (count > 0) {
            atomic_fetch_add_explicit(&clamped[i], count, memory_order_relaxed);
        }
    }
}

/* Without a rig, the default layout is the geometry's own. */
static void write_unchanged(const pl_geometry *geometry, pl_range range) {
    column from = column_of(geometry, geometry->vertices, range);
    char *to = place_of(geometry->part, 0, range.first);
    if (from.picks) {
        copy_items(from, to, from.stride, range.count, from.stride);
    } else {
        memcpy(to, from.start, range.count * from.stride);
    }
}

/* The fourth float is the next value's, or lies in the block's slack, and is ignored. */
static void include_positions(plinth_bounds *bounds, const pl_geometry *geometry, pl_range range) {
    column from = column_of(geometry, geometry->vertices, range);
    pl_float4 low = pl_float4_of(FLT_MAX), high = pl_float4_of(-FLT_MAX);
    for (size_t i = 0; i < range.count; i++) {
        size_t vertex = from.picks ? from.picks[i] : i;
        pl_float4 position = pl_float4_at((const float *)from.start + vertex * geometry->width);
        low = pl_float4_min(low, position);
        high = pl_float4_max(high, position);
    }
    plinth_bounds found;
    memcpy(found.min, &low, sizeof found.min);
    memcpy(found.max, &high, sizeof found.max);
    pl_include_bounds(bounds, &found);
}

plinth_bounds pl_write_vertices(const pl_load *load, const pl_geometry *geometry, pl_range range,
                                _Atomic uint64_t *clamped) {
    plinth_bounds bounds = pl_empty_bounds();
    for (uint32_t done = 0; done < range.count; done += PL_BATCH_SIZE) {
        pl_range batch = {range.first + done, PL_MIN(range.count - done, PL_BATCH_SIZE)};
        include_positions(&bounds, geometry, batch);
        if (load->options.layout || geometry->channels >> PL_JOINTS) {
            write_in_layout(load, geometry, batch, clamped);
        } else {
            write_unchanged(geometry, batch);
        }
    }
    const plinth_part *part = geometry->part;
    size_t first = (size_t)part->first_vertex + range.first;
    for (size_t i = 0; i < part->buffers->stream_count; i++) {
        const plinth_stream *stream = part->buffers->streams[i];
        pl_note_filled((void *)stream->vertices, first * stream->stride,
                       (first + range.count) * stream->stride);
    }
    return bounds;
}

size_t pl_place_of_positions(const plinth_options *options) {
    size_t at = 0;
    while (options->layout[at].semantic != PLINTH_POSITION || options->layout[at].set != 0) {
        at++;
    }
    return at;
}

float pl_round_positions(const pl_load *load, float *positions, size_t count) {
    if (!load->options.layout) {
        return 0;
    }
    const plinth_attribute *attribute =
        &load->options.layout[pl_place_of_positions(&load->options)];
    pl_encoder encoder = pl_make_encoder(attribute->type, 0, load->cpu);
    float misfit = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        uint32_t axis = (uint32_t)(i % 3);
        float stored = axis < attribute->component_count ? positions[i] : 0;
        bool fits = pl_round_as_stored(&encoder, axis, &stored);
        misfit = fits || misfit != 0 ? misfit : positions[i];
        positions[i] = fits ? stored + 0.0F : 0;
    }
    return misfit;
}
