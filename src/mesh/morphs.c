#include "mesh/morphs.h"

/* An origin is two floats that each hold 16 bits exactly. */
#define HALF_BITS 16

bool pl_add_morphs(pl_load *load, pl_source *source, uint32_t count) {
    uint32_t position_count = source->channels[PL_POSITIONS].count;
    float *origins = pl_allocate(load, position_count, 2 * sizeof(float));
    source->morphs = pl_scratch_record(load, count, sizeof *source->morphs);
    if (!origins || !source->morphs) {
        return false;
    }
    for (size_t i = 0; i < position_count; i++) {
        origins[2 * i] = (float)(i >> HALF_BITS);
        origins[2 * i + 1] = (float)(uint16_t)i;
    }
    source->channels[PL_ORIGINS] = (pl_channel){.values = origins, .count = position_count};
    source->morph_count = count;
    source->morph_length = position_count;
    return true;
}

static const float *delta_of(const pl_geometry *geometry, const float *origins, const float *deltas,
                             size_t vertex) {
    vertex = geometry->part->buffers->index_size > 0 ? vertex : geometry->indices[vertex];
    const float *origin = origins + vertex * geometry->width;
    return deltas + 3 * ((size_t)origin[0] << HALF_BITS | (size_t)origin[1]);
}

/* NULL if they are all zero here, or if the load failed. */
static const float *gather(pl_load *load, const pl_geometry *geometry, pl_channel_id id,
                           const float *deltas) {
    const float *origins = pl_values_of(geometry, PL_ORIGINS);
    size_t count = geometry->part->vertex_count;
    bool moves = false;
    for (size_t i = 0; deltas && pl_values_of(geometry, id) && !moves && i < count; i++) {
        const float *delta = delta_of(geometry, origins, deltas, i);
        moves = delta[0] != 0 || delta[1] != 0 || delta[2] != 0;
    }
    float *gathered = moves ? pl_record(load, count, 3 * sizeof(float)) : NULL;
    for (size_t i = 0; gathered && i < count; i++) {
        memcpy(gathered + 3 * i, delta_of(geometry, origins, deltas, i), 3 * sizeof(float));
    }
    return gathered;
}

bool pl_gather_morphs(pl_load *load, const pl_geometry *geometry) {
    size_t count = geometry->mesh->morph_count;
    if (count == 0) {
        return true;
    }
    plinth_morph *morphs = pl_record(load, count, sizeof *morphs);
    const plinth_morph **list = pl_record(load, count, sizeof(void *));
    for (size_t i = 0; morphs && list && i < count; i++) {
        const pl_morph from = geometry->morphs ? geometry->morphs[i] : (pl_morph){0};
        morphs[i] = (plinth_morph){gather(load, geometry, PL_POSITIONS, from.positions),
                                   gather(load, geometry, PL_NORMALS, from.normals),
                                   gather(load, geometry, PL_TANGENTS, from.tangents)};
        list[i] = &morphs[i];
    }
    geometry->part->morphs = list;
    geometry->part->morph_count = count;
    return !pl_failed(load);
}
