/* Places each part in the buffers of its layout, which take over a source's arrays where they can.
 */
#include "mesh/outputs.h"

#include "base/math/bounds.h"
#include "mesh/layout/describe.h"
#include "mesh/primitives.h"

static bool begin_output(pl_outputs *outputs, uint32_t channels, const pl_slice *only_part) {
    if (!PL_APPEND(outputs->load, &outputs->list, (pl_output){.channels = channels})) {
        return false;
    }
    pl_output *to = &PL_LAST(&outputs->list);
    to->buffers = pl_record(outputs->load, 1, sizeof *to->buffers);
    if (!to->buffers) {
        return false;
    }
    *to->buffers =
        (plinth_buffers){.index = outputs->list.count - 1, .index_size = sizeof(uint32_t)};
    to->only_part = only_part;
    to->indices_are_corners = only_part != NULL;
    return pl_describe_floats(outputs->load, channels, to->buffers);
}

bool pl_begin_with_source(pl_outputs *outputs, pl_source *source) {
    if (!begin_output(outputs, source->interleaved, NULL)) {
        return false;
    }
    pl_output *to = &PL_LAST(&outputs->list);
    to->head = source;
    to->buffers->vertex_count = source->channels[PL_POSITIONS].count;
    to->buffers->index_count = source->corner_count;
    for (size_t i = 0; i < source->parts.count; i++) {
        source->parts.items[i].result->buffers = to->buffers;
    }
    return true;
}

static bool place_indices(pl_outputs *outputs, pl_slice *slice) {
    while (slice->output < outputs->list.count &&
           pl_output_of(outputs, slice)->channels != slice->part->channels) {
        slice->output++;
    }
    if (slice->output == outputs->list.count &&
        !begin_output(outputs, slice->part->channels,
                      slice->source->parts.count == 1 ? slice : NULL)) {
        return false;
    }
    pl_output *to = pl_output_of(outputs, slice);
    uint64_t count = pl_count_indices(slice);
    if (count > PL_MOST_INDICES - to->buffers->index_count) {
        return pl_fail_too_large(outputs->load, "indices", PL_MOST_INDICES);
    }
    if (to->only_part && to->only_part->part != slice->part) {
        to->only_part = NULL;
    }
    /* Cutting up a polygon or a polyline always adds indices. */
    to->indices_are_corners &= to->only_part && count == slice->corner_count;

    plinth_part *part = slice->part->result;
    if (slice->place_in_part == 0) {
        part->buffers = to->buffers;
        part->first_index = (uint32_t)to->buffers->index_count;
    }
    slice->index_count = (uint32_t)count;
    part->index_count += slice->index_count;
    to->buffers->index_count += slice->index_count;
    return true;
}

/* Buffers that will be refined are not the scene's, and stay in scratch memory. */
static void *keep(const pl_outputs *outputs, void *block, size_t size) {
    return block && outputs->are_final ? pl_keep(outputs->load, block, size) : block;
}

/* These two hand the scene one of a source's arrays. */

static bool adopt_corners(const pl_outputs *outputs, pl_output *to) {
    pl_channel *positions = &to->only_part->source->channels[PL_POSITIONS];
    to->indices = keep(outputs, positions->indices, to->buffers->index_count * sizeof(uint32_t));
    to->buffers->indices = positions->indices = to->indices;
    return to->indices != NULL;
}

static bool adopt_positions(const pl_outputs *outputs, const pl_output *to) {
    pl_channel *positions = &to->only_part->source->channels[PL_POSITIONS];
    positions->values =
        keep(outputs, positions->values, positions->count * to->buffers->vertex_stride);
    to->buffers->vertices = positions->values;
    return positions->values != NULL;
}

/* A buffer that starts with the items of the block `head`, if there is one, and takes it over. */
static void *make_buffer(const pl_outputs *outputs, void *head, size_t head_count, size_t count,
                         size_t item_size) {
    void *block = pl_extend(outputs->load, head, head_count, count, item_size);
    return keep(outputs, block, count * item_size);
}

static void make_indices(const pl_outputs *outputs, pl_output *to) {
    pl_channel *head = to->head ? &to->head->channels[PL_POSITIONS] : NULL;
    to->indices =
        make_buffer(outputs, head ? head->indices : NULL, head ? to->head->corner_count : 0,
                    to->buffers->index_count, sizeof(uint32_t));
    to->buffers->indices = to->indices;
    if (head) {
        head->indices = NULL;
    }
}

static void make_vertices(const pl_outputs *outputs, pl_output *to) {
    pl_channel head = to->head ? to->head->channels[PL_POSITIONS] : (pl_channel){0};
    to->vertices = make_buffer(outputs, head.values, head.count, to->buffers->vertex_count,
                               to->buffers->vertex_stride);
    to->buffers->vertices = to->vertices;
}

bool pl_make_index_buffers(pl_outputs *outputs) {
    for (size_t i = 0; i < outputs->slices->list.count; i++) {
        if (!place_indices(outputs, &outputs->slices->list.items[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < outputs->list.count; i++) {
        pl_output *to = &outputs->list.items[i];
        if (to->indices_are_corners) {
            adopt_corners(outputs, to);
        } else {
            make_indices(outputs, to);
        }
    }
    return !pl_failed(outputs->load);
}

void pl_release_corners(pl_outputs *outputs, pl_source *const *sources, size_t source_count) {
    for (size_t i = 0; i < outputs->list.count; i++) {
        pl_output *to = &outputs->list.items[i];
        if (to->indices_are_corners) {
            to->only_part->source->channels[PL_POSITIONS].indices = NULL;
        }
    }
    for (size_t i = 0; i < source_count; i++) {
        pl_release_indices(outputs->load, sources[i]);
    }
}

static bool place_vertices(pl_outputs *outputs, pl_slice *slice) {
    plinth_buffers *buffers = pl_output_of(outputs, slice)->buffers;
    plinth_part *part = slice->part->result;
    if (slice->vertex_count > PL_MOST_VERTICES - buffers->vertex_count) {
        return pl_fail_too_large(outputs->load, "vertices", PL_MOST_VERTICES);
    }
    if (slice->place_in_part == 0) {
        part->base_vertex = (uint32_t)buffers->vertex_count;
    }
    slice->first_vertex = part->vertex_count;
    part->vertex_count += slice->vertex_count;
    buffers->vertex_count += slice->vertex_count;
    return true;
}

bool pl_make_vertex_buffers(pl_outputs *outputs) {
    for (size_t i = 0; i < outputs->slices->list.count; i++) {
        if (!place_vertices(outputs, &outputs->slices->list.items[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < outputs->list.count; i++) {
        pl_output *to = &outputs->list.items[i];
        if (to->only_part && to->only_part->is_direct && to->buffers->attribute_count == 1) {
            adopt_positions(outputs, to);
        } else {
            make_vertices(outputs, to);
        }
    }
    return !pl_failed(outputs->load);
}

bool pl_publish_buffers(pl_outputs *outputs, plinth_scene *scene) {
    for (size_t i = 0; i < outputs->slices->list.count; i++) {
        const pl_slice *slice = &outputs->slices->list.items[i];
        plinth_bounds *bounds = &slice->part->result->bounds;
        *bounds = slice->place_in_part == 0 ? pl_empty_bounds() : *bounds;
        pl_include_bounds(bounds, &slice->bounds);
    }
    const plinth_buffers **list = pl_record(outputs->load, outputs->list.count, sizeof(void *));
    for (size_t i = 0; list && i < outputs->list.count; i++) {
        plinth_buffers *buffers = outputs->list.items[i].buffers;
        pl_set_stream(buffers, 0, buffers->vertices);
        list[i] = buffers;
    }
    scene->buffers = list;
    scene->buffers_count = outputs->list.count;
    return list != NULL;
}
