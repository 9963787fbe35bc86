/* Calls meshoptimizer within the load's memory limit. */
#include "mesh/refine/meshopt.h"

#include "base/diagnostics.h"

#ifdef PL_HAS_MESHOPTIMIZER

#include <meshoptimizer.h>

#define CACHE_SIZE 16
#define OVERDRAW_COST 1.01F /* how many more cache misses less overdraw is worth */

/* meshoptimizer takes its memory from operator new, and a refusal would end the process. So a block
 * as large as it may need is held, untouched, during each call, and the load's limits refuse that.
 */
static void *hold_room(pl_load *load, pl_surface surface, size_t per_vertex, size_t per_index) {
    return pl_allocate(load, surface.vertex_count * per_vertex + surface.index_count * per_index,
                       1);
}

bool pl_meshopt_order_for_cache(pl_load *load, pl_surface surface, uint32_t *out) {
    void *room = hold_room(load, surface, 16, 9);
    if (!room) {
        return false;
    }
    meshopt_optimizeVertexCacheFifo(out, surface.indices, surface.index_count, surface.vertex_count,
                                    CACHE_SIZE);
    pl_release(load, room);
    return true;
}

bool pl_meshopt_order_for_overdraw(pl_load *load, pl_surface surface, uint32_t *out) {
    void *room = hold_room(load, surface, 4, 7);
    if (!room) {
        return false;
    }
    meshopt_optimizeOverdraw(out, surface.indices, surface.index_count, surface.positions,
                             surface.vertex_count, surface.width * sizeof(float), OVERDRAW_COST);
    pl_release(load, room);
    return true;
}

bool pl_meshopt_reduce(pl_load *load, pl_surface surface, pl_reduction how, uint32_t target,
                       pl_lod *out) {
    void *room = hold_room(load, surface, 104, 24);
    if (!room) {
        return false;
    }
    const float any_error = 1;
    size_t stride = surface.width * sizeof(float);
    size_t count =
        how == PL_CLUSTER
            ? meshopt_simplifySloppy(out->indices, surface.indices, surface.index_count,
                                     surface.positions, surface.vertex_count, stride, target,
                                     any_error, &out->error)
            : meshopt_simplify(out->indices, surface.indices, surface.index_count,
                               surface.positions, surface.vertex_count, stride, target, any_error,
                               how == PL_COLLAPSE_INSIDE ? meshopt_SimplifyLockBorder : 0,
                               &out->error);
    out->index_count = (uint32_t)count;
    pl_release(load, room);
    return true;
}

#else

static bool refuse(pl_load *load, const char *job) {
    return pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load),
                   "%s needs meshoptimizer, which this plinth was built without; install it and "
                   "build with PLINTH_WITH_MESHOPTIMIZER=ON",
                   job);
}

bool pl_meshopt_order_for_cache(pl_load *load, pl_surface surface, uint32_t *out) {
    (void)surface, (void)out;
    return refuse(load, "optimizing");
}

bool pl_meshopt_order_for_overdraw(pl_load *load, pl_surface surface, uint32_t *out) {
    (void)surface, (void)out;
    return refuse(load, "optimizing");
}

bool pl_meshopt_reduce(pl_load *load, pl_surface surface, pl_reduction how, uint32_t target,
                       pl_lod *out) {
    (void)surface, (void)how, (void)target, (void)out;
    return refuse(load, "simplifying");
}

#endif
