/* Numbers the sources' positions, and finds a source by such a number. */
#include "mesh/origins.h"

#include "mesh/custom.h"

/* Vertices with different origins never weld, and the simplifier sees a seam between them. */
static bool may_share_origins(const plinth_options *options, const pl_source *source) {
    bool joins = options->weld || options->layout || options->normals == PLINTH_NORMALS_SMOOTH ||
                 options->simplify > 0 || options->lod_count > 0;
    return joins && source->deltas.count == 0 && !options->source_indices;
}

bool pl_add_origins(pl_load *load, pl_origins *all, pl_source *source) {
    if (source->deltas.count == 0 && !source->custom_values && !load->options.source_indices) {
        return true;
    }
    uint32_t count = source->channels[PL_POSITIONS].count;
    uint32_t *alike = may_share_origins(&load->options, source)
                          ? pl_find_equal_custom_values(load, source)
                          : NULL;
    float *origins = pl_allocate(load, count, 2 * sizeof(float));
    if (!origins || !PL_APPEND(load, &all->sources, source)) {
        return false;
    }
    source->first_origin = all->count + 1;
    all->count += count;
    for (size_t i = 0; i < count; i++) {
        uint64_t origin = source->first_origin + (alike ? alike[i] : i);
        origins[2 * i] = (float)(int32_t)(origin >> PL_ORIGIN_HALF_BITS);
        origins[2 * i + 1] = (float)(int32_t)(origin & ((1U << PL_ORIGIN_HALF_BITS) - 1));
    }
    pl_release(load, alike);
    source->channels[PL_ORIGINS] = (pl_channel){.values = origins, .count = count};
    return !pl_failed(load);
}

const pl_source *pl_source_of(const pl_origins *all, uint64_t origin) {
    size_t after = 0;
    for (size_t end = all->sources.count; after < end;) {
        size_t middle = after + (end - after) / 2;
        bool is_past = all->sources.items[middle]->first_origin > origin;
        end = is_past ? middle : end;
        after = is_past ? after : middle + 1;
    }
    return after > 0 ? all->sources.items[after - 1] : NULL;
}

bool pl_gather_source_indices(pl_load *load, const pl_geometry *geometry) {
    if (!load->options.source_indices) {
        return true;
    }
    const float *origins = pl_values_of(geometry, PL_ORIGINS);
    uint32_t *indices = pl_record(load, geometry->vertex_count, sizeof *indices);
    for (size_t i = 0; indices && i < geometry->vertex_count; i++) {
        uint64_t origin = pl_origin_at(origins + i * geometry->width);
        const pl_source *source =
            geometry->source ? geometry->source : pl_source_of(geometry->origins, origin);
        uint32_t position = (uint32_t)(origin - source->first_origin);
        indices[i] = source->file_indices ? source->file_indices[position] : position;
    }
    geometry->part->source_indices = indices;
    return indices != NULL;
}
