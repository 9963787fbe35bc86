/* Works in double precision and rounds outward, so that culling never drops a triangle that shows,
 * however small it is or far from the origin. */
#include "mesh/refine/meshlet_bounds.h"

#define LEAST_COSINE 0.1  /* a cone any wider culls next to nothing, and its apex is far away */
#define CUTOFF_SLACK 1e-5 /* for the rounding in a shader's test */

static float radius_round(pl_surface cluster, pl_vector center) {
    double greatest = 0;
    for (uint32_t i = 0; i < cluster.index_count; i++) {
        pl_vector offset = pl_minus(pl_vector_at(cluster.positions, cluster.indices[i]), center);
        greatest = PL_MAX(greatest, pl_dot(offset, offset));
    }
    return pl_nearest_finite(sqrt(greatest) * (1 + 4 * FLT_EPSILON) + FLT_MIN);
}

/* The apex lies back along the axis from the centre, behind the plane of every triangle. An eye
 * that looks at it from within the cone is then behind them all too. False if no cone will do. */
static bool fit_cone(pl_surface cluster, double sign, plinth_meshlet *meshlet) {
    const pl_vector none = {0, 0, 0}, center = pl_vector_at(meshlet->center, 0);
    const pl_vector axis = pl_unit_or(pl_scaled(pl_vector_at(meshlet->cone_axis, 0), sign), none);
    double least_cosine = pl_dot(axis, axis), depth = 0;
    for (const uint32_t *at = cluster.indices;
         at < cluster.indices + cluster.index_count && least_cosine > LEAST_COSINE; at += 3) {
        pl_vector corner = pl_vector_at(cluster.positions, at[0]);
        pl_vector normal = pl_cross(pl_minus(pl_vector_at(cluster.positions, at[1]), corner),
                                    pl_minus(pl_vector_at(cluster.positions, at[2]), corner));
        double along = sign * pl_dot(normal, axis), length = pl_length(normal);
        if (length > 0) {
            least_cosine = fmin(least_cosine, along / length);
        }
        if (along > 0) {
            depth = fmax(depth, sign * pl_dot(pl_minus(center, corner), normal) / along);
        }
    }
    if (least_cosine <= LEAST_COSINE) {
        return false;
    }
    /* Further back by more than rounding the apex to floats can undo. */
    depth += ((pl_length(center) + meshlet->radius + depth) * FLT_EPSILON + FLT_MIN) / least_cosine;
    pl_vector apex = pl_minus(center, pl_scaled(axis, depth));
    pl_store_vector(apex, meshlet->cone_apex);
    pl_store_vector(axis, meshlet->cone_axis);
    meshlet->cone_cutoff = (float)(sqrt(fmax(1 - least_cosine * least_cosine, 0)) + CUTOFF_SLACK);
    return pl_length(apex) < FLT_MAX;
}

void pl_fit_meshlet_bounds(pl_surface cluster, bool is_reversed, plinth_meshlet *meshlet) {
    meshlet->radius = radius_round(cluster, pl_vector_at(meshlet->center, 0));
    if (!fit_cone(cluster, is_reversed ? -1 : 1, meshlet)) {
        memcpy(meshlet->cone_apex, meshlet->center, sizeof meshlet->cone_apex);
        memset(meshlet->cone_axis, 0, sizeof meshlet->cone_axis);
        meshlet->cone_cutoff = 1;
    }
}
