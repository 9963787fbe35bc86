/* Interleaves channels into vertices, with a copy of the loop for each common layout. */
#include "mesh/pack.h"

#include "base/math/float4.h"

#include <float.h>

/* In floats. The processor's own prefetching stops at each 4 KB boundary. */
#define PREFETCH_DISTANCE 512

#define LIT (PL_CHANNEL_BIT(PL_POSITIONS) | PL_CHANNEL_BIT(PL_NORMALS))
#define TEXTURED (LIT | PL_CHANNEL_BIT(PL_UVS))

PL_SPECIALIZED void pack(pl_slice *slice, const pl_channel *from, uint32_t channels, uint32_t keyed,
                         float *restrict out) {
    /* A copy, since the compiler must assume that memcpy changes the original. */
    const float *values[PL_CHANNEL_COUNT];
    PL_UNROLLED
    for (pl_channel_id id = 0; id < PL_CHANNEL_COUNT; id++) {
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
        for (pl_channel_id id = 0; id < PL_CHANNEL_COUNT; id++) {
            if (channels & PL_CHANNEL_BIT(id)) {
                size_t width = pl_channel_width(id);
                size_t index =
                    keyed & PL_CHANNEL_BIT(id) ? key[pl_place_in_key(keyed, id)] : position;
                PL_PREFETCH(values[id] + index * width + PREFETCH_DISTANCE);
                memcpy(out, values[id] + index * width, width * sizeof(float));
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

static void pack_in_order(pl_slice *slice, const pl_channel *from, uint32_t channels, float *out) {
    switch (channels) {
    case LIT: pack(slice, from, LIT, 0, out); break;
    case TEXTURED: pack(slice, from, TEXTURED, 0, out); break;
    default: pack(slice, from, channels, 0, out); break;
    }
}

void pl_pack_vertices(pl_slice *slice, float *out) {
    const pl_channel *from = slice->source->channels;
    uint32_t channels = slice->part->channels;
    if (!out) {
        pack(slice, from, 0, 0, NULL);
    } else if (slice->is_direct) {
        pack_in_order(slice, from, channels, out);
    } else if (channels == TEXTURED && slice->keyed == TEXTURED) {
        pack(slice, from, TEXTURED, TEXTURED, out);
    } else if (channels == LIT && slice->keyed == LIT) {
        pack(slice, from, LIT, LIT, out);
    } else {
        pack(slice, from, channels, slice->keyed, out);
    }
}

plinth_bounds pl_interleave(const pl_channel *sources, uint32_t channels, uint32_t count,
                            float *out) {
    pl_slice all = {.vertex_count = count};
    pack_in_order(&all, sources, channels, out);
    return all.bounds;
}
