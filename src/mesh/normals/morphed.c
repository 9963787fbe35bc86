#include "mesh/normals/morphed.h"

#include "base/limits.h"
#include "mesh/distinct.h"
#include "mesh/layout/describe.h"
#include "mesh/morphs.h"

#include <math.h>

#define FAN_KEY_WIDTH 5  /* an origin and a normal */
#define LEAST_TURN 1e-6F /* less is rounding, as when a target only shifts a face */

bool pl_part_morphing_facets(pl_load *load, pl_geometry *geometry) {
    if (geometry->made_normals != PL_MADE_FLAT || !pl_has_made_normals(geometry) ||
        geometry->vertex_count == geometry->index_count) {
        return true;
    }
    if (geometry->index_count > PL_MOST_VERTICES) {
        return pl_fail_too_large(load, "vertices", PL_MOST_VERTICES);
    }
    if (!pl_rebuild_vertices(load, geometry, geometry->channels, geometry->indices,
                             geometry->index_count)) {
        return false;
    }
    for (uint32_t i = 0; i < geometry->index_count; i++) {
        geometry->indices[i] = i;
    }
    return true;
}

/* Vertices that only a uv seam keeps apart must turn together. NULL if each stands alone. */
static uint32_t *number_fans(pl_load *load, const pl_geometry *geometry) {
    size_t count = geometry->vertex_count;
    float *keys = pl_allocate(load, count, FAN_KEY_WIDTH * sizeof(float));
    const float *origins = pl_values_of(geometry, PL_ORIGINS);
    const float *normals = pl_values_of(geometry, PL_NORMALS);
    for (size_t i = 0; keys && i < count; i++) {
        memcpy(keys + FAN_KEY_WIDTH * i, origins + i * geometry->width, 2 * sizeof(float));
        memcpy(keys + FAN_KEY_WIDTH * i + 2, normals + i * geometry->width, 3 * sizeof(float));
    }
    pl_distinct distinct = {0};
    if (keys) {
        pl_find_distinct(load, (pl_tuples){keys, FAN_KEY_WIDTH, (uint32_t)count}, false, &distinct);
    }
    pl_release(load, keys);
    pl_release(load, distinct.values);
    return distinct.numbers;
}

static size_t fan_of(const pl_normal_turner *turner, size_t vertex) {
    return turner->fans ? turner->fans[vertex] : vertex;
}

/* `deltas` is NULL for the mesh at rest. */
static void sum_face_normals(const pl_normal_turner *turner, const float *deltas, pl_vector *sums) {
    const pl_geometry *geometry = turner->geometry;
    const float *origins = pl_values_of(geometry, PL_ORIGINS);
    memset(sums, 0, geometry->vertex_count * sizeof *sums);
    for (const uint32_t *corners = geometry->indices;
         corners < geometry->indices + geometry->index_count; corners += 3) {
        pl_vector points[3];
        for (size_t i = 0; i < 3; i++) {
            size_t at = (size_t)corners[i] * geometry->width;
            points[i] = pl_vector_at(geometry->vertices + at, 0);
            if (deltas) {
                points[i] = pl_plus(points[i], pl_vector_at(pl_delta_at(deltas, origins + at), 0));
            }
        }
        pl_vector normal = pl_cross(pl_minus(points[1], points[0]), pl_minus(points[2], points[0]));
        for (size_t i = 0; i < 3; i++) {
            pl_vector *sum = &sums[fan_of(turner, corners[i])];
            *sum = pl_plus(*sum, normal);
        }
    }
}

static bool begin_turning(pl_load *load, pl_normal_turner *turner) {
    const pl_geometry *geometry = turner->geometry;
    turner->fans = geometry->made_normals == PL_MADE_SMOOTH ? number_fans(load, geometry) : NULL;
    turner->resting = pl_allocate(load, geometry->vertex_count, sizeof(pl_vector));
    turner->morphed = pl_allocate(load, geometry->vertex_count, sizeof(pl_vector));
    turner->deltas = pl_allocate(load, geometry->vertex_count, 3 * sizeof(float));
    if (pl_failed(load)) {
        return false;
    }
    sum_face_normals(turner, NULL, turner->resting);
    return true;
}

/* The triangles may be wound either way by now, so the vertex's normal tells which side is out. */
static pl_vector turn_between(pl_vector resting, pl_vector morphed, pl_vector normal) {
    double before = sqrt(pl_dot(resting, resting));
    double after = sqrt(pl_dot(morphed, morphed));
    double side = pl_dot(resting, normal) < 0 ? -1 : 1;
    return before > 0 && after > 0
               ? pl_minus(pl_scaled(morphed, side / after), pl_scaled(resting, side / before))
               : (pl_vector){0, 0, 0};
}

const float *pl_turn_normals(pl_load *load, pl_normal_turner *turner,
                             const float *position_deltas) {
    const pl_geometry *geometry = turner->geometry;
    if ((!turner->deltas && !begin_turning(load, turner)) ||
        !pl_count_effort(load, geometry->index_count)) {
        return NULL;
    }
    sum_face_normals(turner, position_deltas, turner->morphed);
    const float *normals = pl_values_of(geometry, PL_NORMALS);
    bool turns = false;
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        size_t fan = fan_of(turner, i);
        pl_vector turn = turn_between(turner->resting[fan], turner->morphed[fan],
                                      pl_vector_at(normals + i * geometry->width, 0));
        turns |= pl_dot(turn, turn) > LEAST_TURN * LEAST_TURN;
        const float delta[3] = {(float)turn.x, (float)turn.y, (float)turn.z};
        memcpy(turner->deltas + 3 * i, delta, sizeof delta);
    }
    return turns ? turner->deltas : NULL;
}

void pl_release_turner(pl_load *load, pl_normal_turner *turner) {
    pl_release(load, turner->fans);
    pl_release(load, turner->resting);
    pl_release(load, turner->morphed);
    pl_release(load, turner->deltas);
}
