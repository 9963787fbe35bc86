/* Calls meshoptimizer within the load's memory limit. */
#include "mesh/refine/meshopt.h"

#include "base/diagnostics.h"

#ifdef PL_HAS_MESHOPTIMIZER

#include <meshoptimizer.h>

#define CACHE_SIZE 16
#define OVERDRAW_COST 1.01F /* how many more cache misses less overdraw is worth */
#define CONE_WEIGHT 0.25F   /* from 0 for the most compact meshlets, to 1 for the narrowest cones */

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

/* A meshlet that has more than `most_triangles` becomes several clusters. */
static void add_clusters(const struct meshopt_Meshlet *meshlet, const uint32_t *vertices,
                         const uint8_t *triangles, uint32_t most_triangles, pl_clusters *out) {
    uint32_t first = out->count > 0 ? out->ends[out->count - 1] : 0;
    uint32_t count = 3 * meshlet->triangle_count;
    for (uint32_t i = 0; i < count; i++) {
        out->indices[first + i] =
            vertices[meshlet->vertex_offset + triangles[meshlet->triangle_offset + i]];
    }
    for (uint32_t done = 0; done < count;) {
        done = PL_MIN(done + 3 * most_triangles, count);
        out->ends[out->count++] = first + done;
    }
}

bool pl_meshopt_cluster(pl_load *load, pl_surface surface, uint32_t most_vertices,
                        uint32_t most_triangles, pl_clusters *out) {
    /* At worst each triangle is a meshlet. Older versions pad its three bytes to four, and so take
     * only a limit that is a multiple of four. */
    size_t triangle_count = surface.index_count / 3;
    uint32_t limit = PL_MAX(most_triangles / 4, 1) * 4;
    struct meshopt_Meshlet *meshlets = pl_allocate(load, triangle_count, sizeof *meshlets);
    uint32_t *vertices = pl_allocate(load, surface.index_count, sizeof *vertices);
    uint8_t *triangles = pl_allocate(load, triangle_count, 4);
    void *room = hold_room(load, surface, 16, 20);
    if (!meshlets || !vertices || !triangles || !room) {
        return false;
    }
    size_t count = meshopt_buildMeshlets(
        meshlets, vertices, triangles, surface.indices, surface.index_count, surface.positions,
        surface.vertex_count, surface.width * sizeof(float), most_vertices, limit, CONE_WEIGHT);
    out->count = 0;
    for (size_t i = 0; i < count; i++) {
        add_clusters(&meshlets[i], vertices, triangles, most_triangles, out);
    }
    pl_release(load, room);
    pl_release(load, triangles);
    pl_release(load, vertices);
    pl_release(load, meshlets);
    return true;
}

bool pl_meshopt_find_middles(pl_load *load, pl_surface cluster, float center[3], float axis[3]) {
    (void)load;
    const struct meshopt_Bounds bounds =
        meshopt_computeClusterBounds(cluster.indices, cluster.index_count, cluster.positions,
                                     cluster.vertex_count, cluster.width * sizeof(float));
    /* It passes over triangles with no area, and gives zeros if all are so. */
    const float *corner = cluster.positions + (size_t)cluster.indices[0] * cluster.width;
    memcpy(center, bounds.radius > 0 ? bounds.center : corner, sizeof bounds.center);
    memcpy(axis, bounds.cone_axis, sizeof bounds.cone_axis);
    return true;
}

#else

bool pl_meshopt_refuse(pl_load *load, const char *job) {
    return pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load),
                   "%s needs meshoptimizer, which this plinth was built without; install it and "
                   "build with PLINTH_WITH_MESHOPTIMIZER=ON",
                   job);
}

bool pl_meshopt_order_for_cache(pl_load *load, pl_surface surface, uint32_t *out) {
    (void)surface, (void)out;
    return pl_meshopt_refuse(load, "optimizing");
}

bool pl_meshopt_order_for_overdraw(pl_load *load, pl_surface surface, uint32_t *out) {
    (void)surface, (void)out;
    return pl_meshopt_refuse(load, "optimizing");
}

bool pl_meshopt_reduce(pl_load *load, pl_surface surface, pl_reduction how, uint32_t target,
                       pl_lod *out) {
    (void)surface, (void)how, (void)target, (void)out;
    return pl_meshopt_refuse(load, "simplifying");
}

bool pl_meshopt_cluster(pl_load *load, pl_surface surface, uint32_t most_vertices,
                        uint32_t most_triangles, pl_clusters *out) {
    (void)surface, (void)most_vertices, (void)most_triangles, (void)out;
    return pl_meshopt_refuse(load, "making meshlets");
}

bool pl_meshopt_find_middles(pl_load *load, pl_surface cluster, float center[3], float axis[3]) {
    (void)cluster, (void)center, (void)axis;
    return pl_meshopt_refuse(load, "making meshlets");
}

#endif
