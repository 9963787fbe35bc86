#include "scene/space.h"

#include "base/diagnostics.h"
#include "mesh/bounds.h"
#include "scene/matrix.h"

#include <math.h>

/* New axis i is sign[i] times old axis from[i]. */
typedef struct turn {
    size_t from[3];
    float sign[3];
} turn;

static turn turn_for(plinth_axis up) {
    switch (up) {
    case PLINTH_AXIS_X: return (turn){{1, 0, 2}, {-1, 1, 1}};
    case PLINTH_AXIS_Z: return (turn){{0, 2, 1}, {1, 1, -1}};
    default: return (turn){{0, 1, 2}, {1, 1, 1}};
    }
}

/* A point is moved by -centre, then turned, then scaled. */
typedef struct change {
    double centre[3];
    turn turn;
    double scale;
} change;

/* False if the result is too large for a float. Adding zero turns -0 into 0. */
static bool change_point(const change *by, float point[3]) {
    const float old[3] = {point[0], point[1], point[2]};
    bool fits = true;
    for (size_t axis = 0; axis < 3; axis++) {
        size_t from = by->turn.from[axis];
        point[axis] =
            (float)((old[from] - by->centre[from]) * by->scale) * by->turn.sign[axis] + 0.0F;
        fits &= !isinf(point[axis]);
    }
    return fits;
}

/* The matrix that does to changed points what this one did to the old ones. */
static bool change_matrix(const change *by, float matrix[16]) {
    float old[16];
    memcpy(old, matrix, sizeof old);
    for (size_t column = 0; column < 3; column++) {
        for (size_t row = 0; row < 3; row++) {
            matrix[4 * column + row] = old[4 * by->turn.from[column] + by->turn.from[row]] *
                                           by->turn.sign[column] * by->turn.sign[row] +
                                       0.0F;
        }
    }
    return change_point(by, matrix + 12);
}

static bool change_points(const change *by, const pl_channel *channel) {
    bool fits = true;
    for (size_t i = 0; i < channel->count; i++) {
        fits &= change_point(by, channel->values + 3 * i);
    }
    return fits;
}

static void measure_parts(const pl_source *source) {
    const pl_channel *positions = &source->channels[PL_POSITIONS];
    for (size_t i = 0; i < source->parts.count; i++) {
        source->parts.items[i].result->bounds = pl_empty_bounds();
    }
    for (const pl_run *run = source->runs.items; run < source->runs.items + source->runs.count;
         run++) {
        plinth_bounds bounds = source->parts.items[run->part].result->bounds;
        const uint32_t *indices = positions->indices + run->first_corner;
        for (size_t corner = 0; corner < (size_t)run->face_count * run->face_size; corner++) {
            pl_include_point(&bounds, positions->values + 3 * (size_t)indices[corner]);
        }
        source->parts.items[run->part].result->bounds = bounds;
    }
}

static plinth_bounds measure_scene(const pl_builder *builder) {
    for (size_t i = 0; i < builder->sources.count; i++) {
        measure_parts(builder->sources.items[i]);
    }
    pl_place_nodes(builder);
    plinth_bounds bounds = pl_empty_bounds();
    for (size_t i = 0; i < builder->nodes.count; i++) {
        const plinth_node *node = builder->nodes.items[i];
        for (size_t part = 0; node->mesh && part < node->mesh->part_count; part++) {
            plinth_bounds placed =
                pl_transform_bounds(node->node_to_world, &node->mesh->parts[part]->bounds);
            pl_include_bounds(&bounds, &placed);
        }
    }
    return bounds;
}

static void fit(pl_builder *builder, change *by) {
    plinth_bounds bounds = measure_scene(builder);
    double size = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        size = fmax(size, (double)bounds.max[axis] - bounds.min[axis]);
        by->centre[axis] = ((double)bounds.min[axis] + bounds.max[axis]) / 2;
        builder->origin[axis] = 0;
    }
    by->scale /= size > 0 ? size : 1;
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
static bool change_scene(pl_builder *builder, const change *moving) {
    const change in_place = {.turn = moving->turn, .scale = moving->scale};
    const change turning = {.turn = moving->turn, .scale = 1};
    bool roots_move = has_matrices(builder);
    bool fits = true;
    for (size_t i = 0; i < builder->sources.count; i++) {
        const pl_channel *channels = builder->sources.items[i]->channels;
        fits &= change_points(roots_move ? &in_place : moving, &channels[PL_POSITIONS]);
        change_points(&turning, &channels[PL_NORMALS]);
    }
    for (size_t i = 0; roots_move && i < builder->nodes.count; i++) {
        plinth_node *node = builder->nodes.items[i];
        fits &= change_matrix(node->parent ? &in_place : moving, node->node_to_parent);
    }
    const double origin[3] = {builder->origin[0], builder->origin[1], builder->origin[2]};
    for (size_t axis = 0; axis < 3; axis++) {
        builder->origin[axis] =
            origin[moving->turn.from[axis]] * moving->turn.sign[axis] * moving->scale + 0.0;
    }
    return fits ||
           pl_fail(builder->load, PLINTH_ERROR_ARGUMENT, pl_whole_model(builder->load),
                   "at this scale the model is too large for floats; lower scale (--scale)");
}

static void flip_v(const pl_channel *uvs) {
    for (size_t i = 0; i < uvs->count; i++) {
        uvs->values[2 * i + 1] = 1 - uvs->values[2 * i + 1];
    }
}

bool pl_convert_space(pl_builder *builder) {
    const plinth_options *options = &builder->load->options;
    for (size_t i = 0; options->flip_v && i < builder->sources.count; i++) {
        flip_v(&builder->sources.items[i]->channels[PL_UVS]);
    }
    change by = {.turn = turn_for(options->up), .scale = options->scale != 0 ? options->scale : 1};
    if (options->fit) {
        fit(builder, &by);
    }
    bool changes = options->fit || by.scale != 1 || options->up == PLINTH_AXIS_X ||
                   options->up == PLINTH_AXIS_Z;
    return !changes || change_scene(builder, &by);
}
