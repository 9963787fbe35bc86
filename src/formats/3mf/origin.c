/* Gives the nodes their matrices, and a model that lies far out an origin of its own. */
#include "formats/3mf/meshes.h"

#include "base/math/bounds.h"
#include "base/math/transform.h"
#include "scene/origin.h"

#include <math.h>

static void transform_point(const double transform[12], const double point[3], double out[3]) {
    for (size_t i = 0; i < 3; i++) {
        out[i] = transform[i] * point[0] + transform[3 + i] * point[1] +
                 transform[6 + i] * point[2] + transform[9 + i];
    }
}

static double extent_of(const pl_channel *positions, size_t step) {
    plinth_bounds bounds = pl_empty_bounds();
    for (size_t i = 0; i < positions->count; i += step) {
        pl_include_point(&bounds, positions->values + 3 * i);
    }
    double extent = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        extent = fmax(extent, (double)bounds.max[axis] - bounds.min[axis]);
    }
    return extent;
}

/* Every node's pivot is at `centre`, in its own space. */
static void choose_origin(pl_3mf_package *package, const double centre[3]) {
    pl_builder *builder = package->builder;
    pl_box pivots = pl_empty_box();
    double scale = 0;
    for (size_t i = 0; i < builder->nodes.count; i++) {
        const double *transform = package->transforms.items[i];
        double pivot[3];
        transform_point(transform, centre, pivot);
        if (!builder->nodes.items[i]->parent) {
            pl_include_in_box(&pivots, pivot);
        }
        for (size_t k = 0; k < 9; k++) {
            scale = fmax(scale, fabs(transform[k]));
        }
    }
    /* A few of the positions usually settle it. */
    const pl_channel *positions = &package->source->channels[PL_POSITIONS];
    double least = pl_least_size_in(&pivots) - pl_longest_side(&pivots);
    if (scale * extent_of(positions, positions->count / 64 + 1) < least &&
        scale * extent_of(positions, 1) < least) {
        for (size_t axis = 0; axis < 3; axis++) {
            builder->origin[axis] = (pivots.min[axis] + pivots.max[axis]) / 2;
        }
    }
}

bool pl_3mf_move_to_origin(pl_3mf_package *package) {
    pl_builder *builder = package->builder;
    double centre[3] = {0};
    if (pl_choose_origin(package->source, centre) && !pl_3mf_reread_vertices(package, centre)) {
        return false;
    }
    choose_origin(package, centre);
    for (size_t i = 0; i < builder->nodes.count; i++) {
        plinth_node *node = builder->nodes.items[i];
        const double *transform = package->transforms.items[i];
        double pivot[3];
        transform_point(transform, centre, pivot);
        float matrix[16] = {[15] = 1};
        for (size_t row = 0; row < 3; row++) {
            for (size_t column = 0; column < 3; column++) {
                matrix[4 * column + row] = (float)transform[3 * column + row];
            }
            matrix[12 + row] = (float)(pivot[row] - (node->parent ? centre : builder->origin)[row]);
        }
        pl_set_node_matrix(node, matrix);
    }
    return true;
}
