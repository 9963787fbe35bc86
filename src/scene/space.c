#include "scene/space.h"

#include "base/diagnostics.h"
#include "mesh/bounds.h"
#include "scene/bake.h"
#include "scene/matrix.h"

#include <math.h>

static pl_space_change turn_for(plinth_axis up) {
    switch (up) {
    case PLINTH_AXIS_X: return (pl_space_change){.from = {1, 0, 2}, .sign = {-1, 1, 1}, .scale = 1};
    case PLINTH_AXIS_Z: return (pl_space_change){.from = {0, 2, 1}, .sign = {1, 1, -1}, .scale = 1};
    default: return (pl_space_change){.from = {0, 1, 2}, .sign = {1, 1, 1}, .scale = 1};
    }
}

static bool is_mirror(const pl_space_change *by) {
    bool swaps_two_axes = by->from[1] != (by->from[0] + 1) % 3;
    return swaps_two_axes != (by->sign[0] * by->sign[1] * by->sign[2] < 0);
}

static pl_space_change without_moving(pl_space_change by) {
    memset(by.centre, 0, sizeof by.centre);
    return by;
}

static bool fail_too_large(pl_load *load) {
    return pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load),
                   "at this scale the model is too large for floats; lower scale (--scale)");
}

/* False if the result is too large for a float. Adding zero turns -0 into 0. */
static bool change_point(const pl_space_change *by, float point[3]) {
    const float old[3] = {point[0], point[1], point[2]};
    bool fits = true;
    for (size_t axis = 0; axis < 3; axis++) {
        size_t from = by->from[axis];
        point[axis] = (float)((old[from] - by->centre[from]) * by->scale) * by->sign[axis] + 0.0F;
        fits &= !isinf(point[axis]);
    }
    return fits;
}

static void change_direction(const pl_space_change *by, float direction[3]) {
    const float old[3] = {direction[0], direction[1], direction[2]};
    for (size_t axis = 0; axis < 3; axis++) {
        direction[axis] = old[by->from[axis]] * by->sign[axis] + 0.0F;
    }
}

/* The matrix that does to changed points what this one did to the old ones. */
static bool change_matrix(const pl_space_change *by, float matrix[16]) {
    float old[16];
    memcpy(old, matrix, sizeof old);
    for (size_t column = 0; column < 3; column++) {
        for (size_t row = 0; row < 3; row++) {
            matrix[4 * column + row] =
                old[4 * by->from[column] + by->from[row]] * by->sign[column] * by->sign[row] + 0.0F;
        }
    }
    return change_point(by, matrix + 12);
}

bool pl_change_geometry(pl_load *load, const pl_space_change *change, pl_geometry *geometry) {
    if (change->scale == 0) {
        return true;
    }
    float *normals = pl_values_of(geometry, PL_NORMALS);
    float *tangents = pl_values_of(geometry, PL_TANGENTS);
    float handedness = is_mirror(change) ? -1 : 1;
    bool fits = true;
    for (size_t at = 0; at < (size_t)geometry->vertex_count * geometry->width;
         at += geometry->width) {
        fits &= change_point(change, geometry->vertices + at);
        if (normals) {
            change_direction(change, normals + at);
        }
        if (tangents) {
            change_direction(change, tangents + at);
            tangents[at + 3] *= handedness;
        }
    }
    return fits || fail_too_large(load);
}

static bool has_matrices(const pl_builder *builder) {
    for (size_t i = 0; i < builder->nodes.count; i++) {
        if (!pl_is_identity(builder->nodes.items[i]->node_to_parent)) {
            return true;
        }
    }
    return false;
}

/* Where nodes have matrices, moving the vertices would move their pivots, so the roots move. */
static bool change_scene(pl_builder *builder, pl_space_change moving, pl_space_change *of_meshes) {
    const pl_space_change in_place = without_moving(moving);
    bool roots_move = has_matrices(builder);
    *of_meshes = roots_move ? in_place : moving;
    bool fits = true;
    for (size_t i = 0; roots_move && i < builder->nodes.count; i++) {
        plinth_node *node = builder->nodes.items[i];
        fits &= change_matrix(node->parent ? &in_place : &moving, node->node_to_parent);
    }
    const double origin[3] = {builder->origin[0], builder->origin[1], builder->origin[2]};
    for (size_t axis = 0; axis < 3; axis++) {
        builder->origin[axis] = origin[moving.from[axis]] * moving.sign[axis] * moving.scale + 0.0;
    }
    return fits || fail_too_large(builder->load);
}

static bool measure_scene(pl_builder *builder, const pl_geometries *geometries,
                          plinth_bounds *bounds) {
    pl_mesh_index by_mesh;
    if (!pl_index_by_mesh(builder->load, geometries, builder->meshes.count, &by_mesh)) {
        return false;
    }
    pl_place_nodes(builder);
    *bounds = geometries->count > 0 ? pl_empty_bounds() : (plinth_bounds){0};
    for (size_t i = 0; i < builder->nodes.count; i++) {
        const plinth_node *node = builder->nodes.items[i];
        for (uint32_t at = node->mesh ? by_mesh.first[node->mesh->index] : PL_NONE; at != PL_NONE;
             at = by_mesh.next[at]) {
            pl_include_placed(bounds, geometries->items[at], node->node_to_world);
        }
    }
    return true;
}

static bool fit(pl_builder *builder, const pl_geometries *geometries, pl_space_change *by) {
    plinth_bounds bounds;
    if (!measure_scene(builder, geometries, &bounds)) {
        return false;
    }
    double size = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        size = fmax(size, (double)bounds.max[axis] - bounds.min[axis]);
        by->centre[axis] = ((double)bounds.min[axis] + bounds.max[axis]) / 2;
        builder->origin[axis] = 0;
    }
    by->scale /= size > 0 ? size : 1;
    return true;
}

static bool wants_placing(const plinth_options *options) {
    return options->fit || (options->scale != 0 && options->scale != 1) ||
           options->up == PLINTH_AXIS_X || options->up == PLINTH_AXIS_Z;
}

bool pl_changes_space(const plinth_options *options) {
    return wants_placing(options) || options->left_handed;
}

bool pl_place_scene(pl_builder *builder, const pl_geometries *geometries, pl_space_change *change) {
    const plinth_options *options = &builder->load->options;
    pl_space_change by = turn_for(options->up);
    by.scale = options->scale != 0 ? options->scale : 1;
    return !wants_placing(options) ||
           ((!options->fit || fit(builder, geometries, &by)) && change_scene(builder, by, change));
}

bool pl_mirror_scene(pl_builder *builder, pl_space_change *change) {
    const pl_space_change mirror = {.from = {0, 1, 2}, .sign = {1, 1, -1}, .scale = 1};
    return !builder->load->options.left_handed || change_scene(builder, mirror, change);
}
