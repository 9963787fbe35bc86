/* Gives each triangle its own normal, and welds the corners that are then equal. */
#include "mesh/refine/facets.h"

#include "mesh/refine/twins.h"

#include <math.h>

#define LEAST_SINE 1e-3 /* a tangent any nearer to a normal has no direction in its plane */

/* False, and no change, unless the vector is longer than `least`. */
static bool store_unit(const double vector[3], double least, float *out) {
    double length = sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
    for (size_t axis = 0; axis < 3 && length > least; axis++) {
        out[axis] = (float)(vector[axis] / length);
    }
    return length > least;
}

static bool find_normal(const float *a, const float *b, const float *c, float normal[3]) {
    double cross[3];
    for (size_t axis = 0; axis < 3; axis++) {
        size_t u = (axis + 1) % 3;
        size_t v = (axis + 2) % 3;
        cross[axis] = ((double)b[u] - a[u]) * ((double)c[v] - a[v]) -
                      ((double)b[v] - a[v]) * ((double)c[u] - a[u]);
    }
    return store_unit(cross, 0, normal);
}

static bool store_in_plane(const float *direction, const float normal[3], float *out) {
    double height = 0;
    double flat[3];
    for (size_t axis = 0; axis < 3; axis++) {
        height += (double)direction[axis] * normal[axis];
    }
    for (size_t axis = 0; axis < 3; axis++) {
        flat[axis] = direction[axis] - height * normal[axis];
    }
    return store_unit(flat, LEAST_SINE, out);
}

/* A triangle with no area keeps the normals that it has. */
static void flatten(pl_geometry *geometry, size_t first) {
    size_t width = geometry->width;
    const float *corner = geometry->vertices + first * width;
    float normal[3] = {0};
    if (!find_normal(corner, corner + width, corner + 2 * width, normal)) {
        return;
    }
    float *normals = pl_values_of(geometry, PL_NORMALS);
    float *tangents = pl_values_of(geometry, PL_TANGENTS);
    for (size_t at = first * width; at < (first + 3) * width; at += width) {
        /* Where the tangent points along the new normal, the old normal lies in the new plane. */
        if (tangents && !store_in_plane(tangents + at, normal, tangents + at)) {
            store_in_plane(normals + at, normal, tangents + at);
        }
        memcpy(normals + at, normal, sizeof normal);
    }
}

bool pl_flatten_triangles(pl_load *load, pl_geometry *geometry) {
    uint32_t count = geometry->index_count;
    if (!pl_rebuild_vertices(load, geometry, geometry->channels, geometry->indices, count)) {
        return false;
    }
    for (size_t first = 0; first < count; first += 3) {
        flatten(geometry, first);
    }
    uint32_t *twins = pl_find_twins(load, geometry, geometry->channels);
    if (!twins) {
        return false;
    }
    pl_replace_indices(load, geometry, twins, count);
    return true;
}
