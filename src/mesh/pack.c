#include "mesh/pack.h"

#include "base/float4.h"

#include <float.h>

/* In floats. The processor's own prefetching stops at each 4 KB boundary. */
#define PREFETCH_DISTANCE 512

PL_SPECIALIZED void pack(pl_slice *slice, uint32_t channels, uint32_t keyed, float *restrict out) {
    const pl_channel *sources = slice->source->channels;
    const uint32_t *key = slice->keys;
    pl_float4 low = pl_float4_of(FLT_MAX);
    pl_float4 high = pl_float4_of(-FLT_MAX);
    size_t end = (size_t)slice->first_vertex + slice->vertex_count;
    for (size_t vertex = slice->first_vertex; vertex < end; vertex++) {
        size_t position = keyed ? key[0] : vertex;
        pl_float4 point = pl_float4_at(sources[PL_POSITIONS].values + 3 * position);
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
                PL_PREFETCH(sources[id].values + index * width + PREFETCH_DISTANCE);
                memcpy(out, sources[id].values + index * width, width * sizeof(float));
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

void pl_pack_vertices(pl_slice *slice, float *out) {
    const uint32_t lit = PL_CHANNEL_BIT(PL_POSITIONS) | PL_CHANNEL_BIT(PL_NORMALS);
    const uint32_t textured = lit | PL_CHANNEL_BIT(PL_UVS);
    uint32_t channels = slice->part->channels;
    if (!out) {
        pack(slice, 0, 0, NULL);
    } else if (slice->is_direct) {
        pack(slice, channels, 0, out);
    } else if (channels == textured && slice->keyed == textured) {
        pack(slice, textured, textured, out);
    } else if (channels == lit && slice->keyed == lit) {
        pack(slice, lit, lit, out);
    } else {
        pack(slice, channels, slice->keyed, out);
    }
}
