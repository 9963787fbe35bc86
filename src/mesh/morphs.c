#include "mesh/morphs.h"

#include "mesh/normals/morphed.h"

bool pl_add_morphs(pl_load *load, pl_source *source, uint32_t count) {
    uint32_t position_count = source->channels[PL_POSITIONS].count;
    float *origins = pl_allocate(load, position_count, 2 * sizeof(float));
    source->morphs = pl_scratch_record(load, count, sizeof *source->morphs);
    if (!origins || !source->morphs) {
        return false;
    }
    for (size_t i = 0; i < position_count; i++) {
        origins[2 * i] = (float)(i >> PL_ORIGIN_HALF_BITS);
        origins[2 * i + 1] = (float)(uint16_t)i;
    }
    source->channels[PL_ORIGINS] = (pl_channel){.values = origins, .count = position_count};
    source->morph_count = count;
    source->morph_length = position_count;
    return true;
}

/* The geometry's vertex that one of its part's vertices was made from. */
static size_t vertex_for(const pl_geometry *geometry, size_t packed) {
    return geometry->part->buffers->index_size > 0 ? packed : geometry->indices[packed];
}

static const float *delta_of(const pl_geometry *geometry, const float *origins, const float *deltas,
                             size_t packed) {
    return pl_delta_at(deltas, origins + vertex_for(geometry, packed) * geometry->width);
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

static const float *turn_normals(pl_load *load, pl_normal_turner *turner, const float *positions) {
    const float *deltas = pl_turn_normals(load, turner, positions);
    size_t count = turner->geometry->part->vertex_count;
    float *gathered = deltas ? pl_record(load, count, 3 * sizeof(float)) : NULL;
    for (size_t i = 0; gathered && i < count; i++) {
        memcpy(gathered + 3 * i, deltas + 3 * vertex_for(turner->geometry, i), 3 * sizeof(float));
    }
    return gathered;
}

static void list_deltas(pl_load *load, size_t count, plinth_morph *morph) {
    const float *const values[] = {morph->positions, morph->normals, morph->tangents};
    const plinth_semantic semantics[] = {PLINTH_POSITION, PLINTH_NORMAL, PLINTH_TANGENT};
    plinth_deltas *deltas = pl_record(load, 3, sizeof *deltas);
    const plinth_deltas **list = pl_record(load, 3, sizeof(void *));
    morph->deltas = list;
    for (size_t i = 0; deltas && list && i < 3; i++) {
        deltas[i] = (plinth_deltas){semantics[i], 0, 3, values[i], count, NULL};
        list[morph->deltas_count] = &deltas[i];
        morph->deltas_count += values[i] != NULL;
    }
}

bool pl_gather_morphs(pl_load *load, const pl_geometry *geometry) {
    size_t count = geometry->mesh->morph_count;
    if (count == 0) {
        return true;
    }
    plinth_morph *morphs = pl_record(load, count, sizeof *morphs);
    const plinth_morph **list = pl_record(load, count, sizeof(void *));
    pl_normal_turner turner = {.geometry = geometry};
    bool turns = pl_has_made_normals(geometry);
    for (size_t i = 0; !pl_failed(load) && i < count; i++) {
        const pl_morph from = geometry->morphs ? geometry->morphs[i] : (pl_morph){0};
        morphs[i].positions = gather(load, geometry, PL_POSITIONS, from.positions);
        morphs[i].normals = turns && morphs[i].positions
                                ? turn_normals(load, &turner, from.positions)
                                : gather(load, geometry, PL_NORMALS, from.normals);
        morphs[i].tangents = gather(load, geometry, PL_TANGENTS, from.tangents);
        list_deltas(load, geometry->part->vertex_count, &morphs[i]);
        list[i] = &morphs[i];
    }
    pl_release_turner(load, &turner);
    geometry->part->morphs = list;
    geometry->part->morph_count = count;
    return !pl_failed(load);
}
