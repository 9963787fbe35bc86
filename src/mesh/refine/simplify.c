/* Edge collapses stop at seams, and a faceted mesh is all seams. So there is a ladder of methods,
 * each giving up more than the last, which is climbed only while that clearly pays. */
#include "mesh/refine/simplify.h"

#include "base/diagnostics.h"
#include "mesh/refine/facets.h"
#include "mesh/refine/meshopt.h"
#include "mesh/refine/seams.h"

#include <math.h>

#define NEAR 1.1          /* times the target */
#define FAR 1.5           /* times the target */
#define SMALL_ERROR 0.01F /* of the geometry's size */
#define LARGE_ERROR 0.05F
#define FEW_INDICES 24 /* not worth a crack or a change of topology */

#define EVERYTHING (PL_CHANNEL_BIT(PL_CHANNEL_COUNT) - 1)
#define SHADING (PL_CHANNEL_BIT(PL_NORMALS) | PL_CHANNEL_BIT(PL_TANGENTS))

typedef struct attempt {
    pl_load *load;
    const pl_geometry *geometry;
    pl_lod level;
    uint32_t target;
    pl_lod best; /* without indices until there is one; its error is a share of the size */
} attempt;

static bool is_over(const attempt *work, pl_lod result, double factor) {
    return result.index_count > factor * work->target;
}

static bool is_better(const attempt *work, pl_lod result) {
    if (is_over(work, work->best, NEAR)) {
        return result.index_count * NEAR < work->best.index_count;
    }
    return !is_over(work, result, NEAR) && result.error < work->best.error / 3;
}

/* A small closed shape can collapse to nothing, and then a higher target is tried. */
static bool reduce(const attempt *work, pl_surface surface, pl_reduction how, pl_lod *result) {
    for (uint64_t target = work->target; target < surface.index_count; target *= 2) {
        if (!pl_meshopt_reduce(work->load, surface, how, (uint32_t)target, result)) {
            return false;
        }
        if (result->index_count > 0) {
            break;
        }
    }
    return true;
}

/* Keeps the seams in `channels`, and ignores the others. */
static bool try_method(attempt *work, uint32_t channels, pl_reduction how) {
    pl_joined joined;
    pl_lod result = {.indices = pl_allocate(work->load, work->level.index_count, sizeof(uint32_t))};
    if (!result.indices ||
        !pl_close_seams(work->load, work->geometry, work->level, channels, &joined)) {
        return false;
    }
    pl_surface surface = {joined.positions, joined.indices, 3, joined.vertex_count,
                          joined.index_count};
    if (!reduce(work, surface, how, &result)) {
        return false;
    }
    if (result.index_count > 0 && (!work->best.indices || is_better(work, result))) {
        pl_open_seams(work->geometry, &joined, result);
        pl_lod beaten = work->best;
        work->best = result;
        result = beaten;
    }
    pl_release(work->load, result.indices);
    pl_release_joined(work->load, &joined);
    return !pl_failed(work->load);
}

static bool try_collapses(attempt *work, pl_reduction how) {
    static const uint32_t ladder[] = {EVERYTHING, EVERYTHING & ~SHADING,
                                      PL_CHANNEL_BIT(PL_POSITIONS)};
    uint32_t tried = 0;
    for (size_t i = 0; i < PL_COUNT_OF(ladder); i++) {
        uint32_t channels = ladder[i] & work->geometry->channels;
        if (channels != tried && !try_method(work, channels, how)) {
            return false;
        }
        if (!is_over(work, work->best, NEAR) && work->best.error <= SMALL_ERROR) {
            break;
        }
        tried = channels;
    }
    return true;
}

static bool is_stuck(const attempt *work) {
    return work->best.index_count > FAR * work->target + FEW_INDICES;
}

static bool try_methods(attempt *work, pl_borders borders) {
    if (borders != PL_BORDERS_FREE && !try_collapses(work, PL_COLLAPSE_INSIDE)) {
        return false;
    }
    if (borders == PL_BORDERS_FIXED) {
        return true;
    }
    /* With its borders held, a part may reach the target only by giving up its shape. */
    bool failed = is_stuck(work) || work->best.error > LARGE_ERROR;
    if ((borders == PL_BORDERS_FREE || failed) && !try_collapses(work, PL_COLLAPSE_ALL)) {
        return false;
    }
    return !is_stuck(work) || try_method(work, PL_CHANNEL_BIT(PL_POSITIONS), PL_CLUSTER);
}

/* The longest side of the box around the vertices in use. */
static float size_of(const pl_geometry *geometry, pl_lod level) {
    float size = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        float low = HUGE_VALF;
        float high = -HUGE_VALF;
        for (uint32_t i = 0; i < level.index_count; i++) {
            float value = geometry->vertices[(size_t)level.indices[i] * geometry->width + axis];
            low = PL_MIN(low, value);
            high = PL_MAX(high, value);
        }
        size = PL_MAX(size, high - low);
    }
    return size;
}

bool pl_coarsen(pl_load *load, const pl_geometry *geometry, pl_lod level, uint32_t target,
                pl_borders borders, pl_lod *coarse) {
    attempt work = {
        load, geometry, level, PL_MAX(target / 3, 1) * 3, {.index_count = level.index_count}};
    if (!try_methods(&work, borders)) {
        return false;
    }
    *coarse = work.best;
    coarse->error *= size_of(geometry, level);
    coarse->indices = pl_allocate(load, coarse->index_count, sizeof(uint32_t));
    if (!coarse->indices) {
        return false;
    }
    memcpy(coarse->indices, work.best.indices ? work.best.indices : level.indices,
           coarse->index_count * sizeof(uint32_t));
    pl_release(load, work.best.indices);
    return true;
}

bool pl_simplify(pl_load *load, pl_geometry *geometry, pl_borders borders) {
    double share = load->options.simplify;
    if (geometry->topology != PLINTH_TRIANGLES || share == 0 || share == 1) {
        return true;
    }
    pl_lod whole = {geometry->indices, geometry->index_count, 0};
    pl_lod coarse;
    uint32_t target = (uint32_t)(share * whole.index_count + 1.5); /* to the nearest triangle */
    if (!pl_coarsen(load, geometry, whole, PL_MIN(target, whole.index_count), borders, &coarse)) {
        return false;
    }
    pl_drop_lods(geometry);
    pl_replace_indices(load, geometry, coarse.indices, coarse.index_count);
    bool is_flat =
        load->options.normals == PLINTH_NORMALS_FLAT && pl_values_of(geometry, PL_NORMALS);
    return (!is_flat || pl_flatten_triangles(load, geometry)) &&
           pl_order_vertices_by_use(load, geometry);
}

uint64_t pl_count_triangles(const pl_geometries *geometries) {
    uint64_t count = 0;
    for (size_t i = 0; i < geometries->count; i++) {
        for (const pl_geometry *submesh = geometries->items[i]; submesh;
             submesh = submesh->next_submesh) {
            count += submesh->topology == PLINTH_TRIANGLES ? submesh->index_count / 3 : 0;
        }
    }
    return count;
}

bool pl_review_simplifying(pl_load *load, uint64_t before, uint64_t after) {
    double wanted = ceil((double)before * load->options.simplify);
    return wanted == 0 || (double)after <= FAR * wanted ||
           pl_warn(
               load, "simplify-short", pl_whole_model(load),
               "%llu of %llu triangles are left, not the %.0f asked for: the parts are too small "
               "to lose more",
               (unsigned long long)after, (unsigned long long)before, wanted);
}
