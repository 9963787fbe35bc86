/* Reorders a geometry's triangles, vertices and levels of detail. */
#include "mesh/refine/optimize.h"

#include "mesh/refine/meshopt.h"

bool pl_optimize_triangles(pl_load *load, pl_geometry *geometry) {
    if (geometry->topology != PLINTH_TRIANGLES) {
        return true;
    }
    uint32_t count = geometry->index_count;
    uint32_t *cached = pl_allocate(load, count, sizeof *cached);
    bool done = cached &&
                pl_meshopt_order_for_cache(load, pl_surface_of(geometry, geometry->indices, count),
                                           cached) &&
                pl_meshopt_order_for_overdraw(load, pl_surface_of(geometry, cached, count),
                                              geometry->indices);
    pl_release(load, cached);
    return done;
}

bool pl_optimize_vertices(pl_load *load, pl_geometry *geometry) {
    return geometry->topology != PLINTH_TRIANGLES || pl_order_vertices_by_use(load, geometry);
}

bool pl_optimize_lods(pl_load *load, pl_geometry *geometry) {
    for (uint32_t i = 0; i < geometry->lod_count; i++) {
        pl_lod *lod = &geometry->lods[i];
        pl_surface surface = pl_surface_of(geometry, lod->indices, lod->index_count);
        uint32_t *cached = pl_allocate(load, lod->index_count, sizeof *cached);
        if (!cached || !pl_meshopt_order_for_cache(load, surface, cached)) {
            return false;
        }
        memcpy(lod->indices, cached, lod->index_count * sizeof *cached);
        pl_release(load, cached);
    }
    return true;
}
