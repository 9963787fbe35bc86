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

bool pl_drop_collapsed(pl_load *load, pl_geometry *geometry) {
    if (geometry->topology == PLINTH_POINTS) {
        return true;
    }
    uint32_t size = geometry->topology == PLINTH_TRIANGLES ? 3 : 2;
    uint32_t *indices = geometry->indices;
    uint32_t kept = 0;
    for (uint32_t first = 0; first < geometry->index_count; first += size) {
        if (!has_collapsed(geometry, indices + first, size)) {
            for (uint32_t corner = 0; corner < size; corner++) {
                indices[kept++] = indices[first + corner];
            }
        }
    }
    if (kept == geometry->index_count) {
        return true;
    }
    geometry->index_count = PL_MAX(kept, size);
    return pl_order_vertices_by_use(load, geometry);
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
