/* Calls meshoptimizer within the write's memory limit, as mesh/refine/meshopt.c does for a load: a
 * block as large as it may need is held during each call. */
#include "write/cook/meshopt.h"

#ifdef PL_HAS_MESHOPTIMIZER

#include <meshoptimizer.h>

bool pl_meshopt_can_compress(pl_load *load) {
    (void)load;
    return true;
}

void pl_meshopt_filter_floats(const pl_column *column, const float *values, int bits) {
    if (column->filter == PL_MESHOPT_OCTAHEDRAL) {
        meshopt_encodeFilterOct(column->bytes, column->count, column->stride, bits, values);
    } else {
        meshopt_encodeFilterQuat(column->bytes, column->count, column->stride, bits, values);
    }
}

size_t pl_meshopt_number_rows(pl_load *load, const void *rows, size_t count, size_t row_size,
                              uint32_t *numbers) {
    void *room = pl_allocate(load, count, 10);
    size_t distinct =
        room ? meshopt_generateVertexRemap(numbers, NULL, count, rows, count, row_size) : 0;
    pl_release(load, room);
    return distinct;
}

/* For each triangle the library looks at all those round its vertices, which for a large fan takes
 * minutes. `valences` has room for each vertex. */
static bool is_quick_to_order(const uint32_t *indices, size_t index_count, uint32_t *valences,
                              size_t vertex_count) {
    const uint64_t most_visits = 128 * (uint64_t)index_count + (1 << 20);
    uint64_t visits = 0;
    memset(valences, 0, vertex_count * sizeof *valences);
    for (size_t i = 0; i < index_count; i++) {
        visits += valences[indices[i]]++;
    }
    return visits <= most_visits;
}

bool pl_meshopt_order_in_strips(pl_load *load, uint32_t *indices, size_t index_count,
                                size_t vertex_count) {
    void *room = pl_allocate(load, 20 * vertex_count + 10 * index_count, 1);
    if (room && is_quick_to_order(indices, index_count, room, vertex_count)) {
        meshopt_optimizeVertexCacheStrip(indices, indices, index_count, vertex_count);
    }
    pl_release(load, room);
    return room != NULL;
}

bool pl_meshopt_order_in_space(pl_load *load, const float *points, size_t count, uint32_t *places) {
    void *room = pl_allocate(load, count, 16);
    if (room) {
        meshopt_spatialSortRemap(places, points, count, 3 * sizeof *points);
    }
    pl_release(load, room);
    return room != NULL;
}

/* The extension takes version 0 of the vertex codec and version 1 of the index codecs. The
 * library's defaults changed: since 1.0 both are 1, and in 0.18 both are 0. */
static size_t encode_attributes(const pl_meshopt *meshopt, const void *elements, uint8_t *out,
                                size_t room) {
    size_t count = (size_t)meshopt->count, stride = (size_t)meshopt->stride;
#if MESHOPTIMIZER_VERSION >= 1000
    return meshopt_encodeVertexBufferLevel(out, room, elements, count, stride, 2, 0);
#else
    return meshopt_encodeVertexBuffer(out, room, elements, count, stride);
#endif
}

static size_t encode_indices(pl_load *load, const pl_meshopt *meshopt, const void *elements,
                             uint8_t *out, size_t room) {
    size_t count = (size_t)meshopt->count;
    uint32_t *widened = meshopt->stride == 2 ? pl_allocate(load, count, sizeof *widened) : NULL;
    for (size_t i = 0; widened && i < count; i++) {
        widened[i] = ((const uint16_t *)elements)[i];
    }
    if (pl_failed(load)) {
        return 0;
    }
#if MESHOPTIMIZER_VERSION < 1000
    meshopt_encodeIndexVersion(1);
#endif
    const uint32_t *indices = widened ? widened : elements;
    size_t size = meshopt->mode == PL_MESHOPT_TRIANGLES
                      ? meshopt_encodeIndexBuffer(out, room, indices, count)
                      : meshopt_encodeIndexSequence(out, room, indices, count);
    pl_release(load, widened);
    return size;
}

pl_span pl_meshopt_encode(pl_load *load, const pl_meshopt *meshopt, const void *elements) {
    size_t count = (size_t)meshopt->count, stride = (size_t)meshopt->stride;
    size_t vertex_count = stride == 2 ? UINT16_MAX : UINT32_MAX;
    size_t room = meshopt->mode == PL_MESHOPT_ATTRIBUTES
                      ? meshopt_encodeVertexBufferBound(count, stride)
                  : meshopt->mode == PL_MESHOPT_TRIANGLES
                      ? meshopt_encodeIndexBufferBound(count, vertex_count)
                      : meshopt_encodeIndexSequenceBound(count, vertex_count);
    uint8_t *out = pl_allocate(load, room, 1);
    if (!out) {
        return (pl_span){0};
    }
    size_t size = meshopt->mode == PL_MESHOPT_ATTRIBUTES
                      ? encode_attributes(meshopt, elements, out, room)
                      : encode_indices(load, meshopt, elements, out, room);
    char *kept = pl_allocate(load, size, 1);
    if (kept) {
        memcpy(kept, out, size);
    }
    pl_release(load, out);
    return (pl_span){kept, kept ? size : 0};
}

#else

#include "mesh/refine/meshopt.h"

bool pl_meshopt_can_compress(pl_load *load) {
    return pl_meshopt_refuse(load, "compressing");
}

void pl_meshopt_filter_floats(const pl_column *column, const float *values, int bits) {
    (void)column, (void)values, (void)bits;
}

size_t pl_meshopt_number_rows(pl_load *load, const void *rows, size_t count, size_t row_size,
                              uint32_t *numbers) {
    (void)rows, (void)count, (void)row_size, (void)numbers;
    return pl_meshopt_can_compress(load);
}

bool pl_meshopt_order_in_strips(pl_load *load, uint32_t *indices, size_t index_count,
                                size_t vertex_count) {
    (void)indices, (void)index_count, (void)vertex_count;
    return pl_meshopt_can_compress(load);
}

bool pl_meshopt_order_in_space(pl_load *load, const float *points, size_t count, uint32_t *places) {
    (void)points, (void)count, (void)places;
    return pl_meshopt_can_compress(load);
}

pl_span pl_meshopt_encode(pl_load *load, const pl_meshopt *meshopt, const void *elements) {
    (void)meshopt, (void)elements;
    pl_meshopt_can_compress(load);
    return (pl_span){0};
}

#endif
