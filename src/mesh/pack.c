/* Interleaves channels into vertices, with a copy of the loop for each common layout. */
#include "mesh/pack.h"

#include "base/math/float4.h"

#include <float.h>

/* In floats. The processor's own prefetching stops at each 4 KB boundary. */
#define PREFETCH_DISTANCE 512

/* For constant sets of channels, within PL_TEXTURED. */
PL_SPECIALIZED void pack(pl_slice *slice, const pl_channel *from, uint32_t channels, uint32_t keyed,
                         float *restrict out) {
    /* A copy, since the compiler must assume that memcpy changes the original. */
    const float *values[PL_UVS + 1];
    PL_UNROLLED
    for (pl_channel_id id = 0; id <= PL_UVS; id++) {
        values[id] = id == PL_POSITIONS || channels & PL_CHANNEL_BIT(id) ? from[id].values : NULL;
    }
    const uint32_t *key = slice->keys;
    pl_float4 low = pl_float4_of(FLT_MAX);
    pl_float4 high = pl_float4_of(-FLT_MAX);
    size_t end = (size_t)slice->first_vertex + slice->vertex_count;
    for (size_t vertex = slice->first_vertex; vertex < end; vertex++) {
        size_t position = keyed ? key[0] : vertex;
        pl_float4 point = pl_float4_at(values[PL_POSITIONS] + 3 * position);
        low = pl_float4_min(low, point);
        high = pl_float4_max(high, point);
        if (channels) {
            PL_PREFETCH(out + PREFETCH_DISTANCE);
        }
        PL_UNROLLED
        for (pl_channel_id id = 0; id <= PL_UVS; id++) {
            if (channels & PL_CHANNEL_BIT(id)) {
                size_t width = pl_channel_width(id);
                size_t index =
                    keyed & PL_CHANNEL_BIT(id) ? key[pl_place_in_key(keyed, id)] : position;
                PL_PREFETCH(values[id] + index * width + PREFETCH_DISTANCE);
                /* One move of four floats is quicker than two, and the next channel mends it. */
                size_t moved = channels >> id > 1 ? 4 : width;
                memcpy(out, values[id] + index * width, moved * sizeof(float));
                out += width;
            }
        }
        if (keyed) {
            PL_PREFETCH(key + PREFETCH_DISTANCE);
            key += pl_place_in_key(keyed, PL_CHANNEL_COUNT);
        }
    }
    memcpy(slice->bounds.min, &low, sizeof slice->bounds.min);
    memcpy(slice->bounds.max, &high, sizeof slice->bounds.max);
}

/* One channel of a layout that has no copy of the loop above. */
typedef struct column {
    const float *values;
    size_t width, place_in_key; /* the position's, if it has no indices of its own */
} column;

static void pack_any(pl_slice *slice, const pl_channel *from, uint32_t channels, uint32_t keyed,
                     float *restrict out) {
    column columns[PL_CHANNEL_COUNT], *end = columns;
    for (uint32_t left = channels; left; left &= left - 1) {
        pl_channel_id id = pl_lowest_bit(left);
        *end++ = (column){from[id].values, pl_channel_width(id),
                          keyed & PL_CHANNEL_BIT(id) ? pl_place_in_key(keyed, id) : 0};
    }
    uint32_t own = slice->first_vertex;
    const uint32_t *key = keyed ? slice->keys : &own;
    size_t key_size = pl_place_in_key(keyed, PL_CHANNEL_COUNT);
    pl_float4 low = pl_float4_of(FLT_MAX);
    pl_float4 high = pl_float4_of(-FLT_MAX);
    for (uint32_t left = slice->vertex_count; left > 0; left--, own++, key += key_size) {
        pl_float4 point = pl_float4_at(from[PL_POSITIONS].values + 3 * (size_t)key[0]);
        low = pl_float4_min(low, point);
        high = pl_float4_max(high, point);
        PL_PREFETCH(out + PREFETCH_DISTANCE);
        for (const column *next = columns; next < end; next++) {
            size_t width = next->width;
            const float *value = next->values + key[next->place_in_key] * width;
            PL_PREFETCH(value + PREFETCH_DISTANCE);
            pl_copy_value(out, value, width);
            out += width;
        }
    }
    memcpy(slice->bounds.min, &low, sizeof slice->bounds.min);
    memcpy(slice->bounds.max, &high, sizeof slice->bounds.max);
}

static void pack_in_order(pl_slice *slice, const pl_channel *from, uint32_t channels, float *out) {
    switch (channels) {
    case PL_LIT: pack(slice, from, PL_LIT, 0, out); break;
    case PL_TEXTURED: pack(slice, from, PL_TEXTURED, 0, out); break;
    default: pack_any(slice, from, channels, 0, out); break;
    }
}

void pl_pack_vertices(pl_slice *slice, float *out) {
    const pl_channel *from = slice->source->channels;
    uint32_t channels = slice->part->channels;
    if (!out) {
        pack(slice, from, 0, 0, NULL);
    } else if (slice->is_direct) {
        pack_in_order(slice, from, channels, out);
    } else if (channels == PL_TEXTURED && slice->keyed == PL_TEXTURED) {
        pack(slice, from, PL_TEXTURED, PL_TEXTURED, out);
    } else if (channels == PL_LIT && slice->keyed == PL_LIT) {
        pack(slice, from, PL_LIT, PL_LIT, out);
    } else if (channels == PL_TEXTURED && slice->keyed == PL_MAPPED) {
        pack(slice, from, PL_TEXTURED, PL_MAPPED, out);
    } else if (channels == PL_LIT && slice->keyed == PL_BARE) {
        pack(slice, from, PL_LIT, PL_BARE, out);
    } else {
        pack_any(slice, from, channels, slice->keyed, out);
    }
}

plinth_bounds pl_interleave(const pl_channel *sources, uint32_t channels, uint32_t count,
                            float *out) {
    pl_slice all = {.vertex_count = count};
    pack_in_order(&all, sources, channels, out);
    return all.bounds;
}
