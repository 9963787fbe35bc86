/* Drops collapsed primitives, and channels that the layout has no place for. */
#include "mesh/refine/prune.h"

#include "mesh/distinct.h"

static bool are_together(const pl_geometry *geometry, uint32_t first, uint32_t second) {
    const float *a = geometry->vertices + (size_t)first * geometry->width;
    const float *b = geometry->vertices + (size_t)second * geometry->width;
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static bool has_collapsed(const pl_geometry *geometry, const uint32_t *corners, uint32_t size) {
    return are_together(geometry, corners[0], corners[1]) ||
           (size == 3 && (are_together(geometry, corners[1], corners[2]) ||
                          are_together(geometry, corners[2], corners[0])));
}

/* Returns how many indices are left. */
static uint32_t remove_collapsed(const pl_geometry *geometry, uint32_t *indices, uint32_t count,
                                 uint32_t size) {
    uint32_t kept = 0;
    for (uint32_t first = 0; first < count; first += size) {
        if (!has_collapsed(geometry, indices + first, size)) {
            for (uint32_t corner = 0; corner < size; corner++) {
                indices[kept++] = indices[first + corner];
            }
        }
    }
    return kept;
}

/* A level goes too if it is then empty, or no coarser than the one before. */
static void prune_lods(pl_geometry *geometry) {
    uint32_t count = 0, before = geometry->index_count;
    for (uint32_t i = 0; i < geometry->lod_count; i++) {
        pl_lod lod = geometry->lods[i];
        lod.index_count = remove_collapsed(geometry, lod.indices, lod.index_count, 3);
        if (lod.index_count > 0 && lod.index_count < before) {
            geometry->lods[count++] = lod;
            before = lod.index_count;
        }
    }
    geometry->lost_lods |= count == 0 && geometry->lod_count > 0;
    geometry->lod_count = count;
}

bool pl_drop_collapsed(pl_load *load, pl_geometry *geometry) {
    if (geometry->topology == PLINTH_POINTS) {
        return true;
    }
    uint32_t size = geometry->topology == PLINTH_TRIANGLES ? 3 : 2;
    uint32_t count = geometry->index_count;
    uint32_t kept = remove_collapsed(geometry, geometry->indices, count, size);
    geometry->index_count = PL_MAX(kept, size);
    prune_lods(geometry);
    return kept == count || pl_order_vertices_by_use(load, geometry);
}

static bool weld_equal_vertices(pl_load *load, pl_geometry *geometry) {
    pl_tuples vertices = {geometry->vertices, geometry->width, geometry->vertex_count};
    pl_distinct distinct;
    if (!pl_find_distinct(load, vertices, false, &distinct)) {
        return false;
    }
    if (distinct.numbers) {
        for (uint32_t i = 0; i < geometry->index_count; i++) {
            geometry->indices[i] = distinct.numbers[geometry->indices[i]];
        }
        pl_renumber_lods(geometry, distinct.numbers);
        pl_release(load, distinct.numbers);
        pl_release(load, geometry->owns_vertices ? geometry->vertices : NULL);
        geometry->vertices = distinct.values;
        geometry->vertex_count = distinct.count;
        geometry->owns_vertices = true;
    }
    return true;
}

bool pl_drop_unwanted_channels(pl_load *load, pl_geometry *geometry) {
    uint32_t kept = geometry->channels & pl_wanted_channels(&load->options);
    return kept == geometry->channels ||
           (pl_rebuild_vertices(load, geometry, kept, NULL, geometry->vertex_count) &&
            weld_equal_vertices(load, geometry));
}
