/* Turns the options' up axis, scale, fit and handedness into changes of space. */
#include "scene/space.h"

#include "base/math/bounds.h"
#include "base/math/vector.h"
#include "scene/bake.h"
#include "scene/rest.h"

#include <math.h>

static bool measure_scene(pl_builder *builder, const pl_geometries *geometries,
                          plinth_bounds *bounds) {
    pl_mesh_index by_mesh;
    if (!pl_index_by_mesh(builder->load, geometries, builder->meshes.count, &by_mesh)) {
        return false;
    }
    pl_place_nodes(builder);
    *bounds = pl_empty_bounds();
    for (size_t i = 0; i < builder->nodes.count; i++) {
        const plinth_node *node = builder->nodes.items[i];
        for (uint32_t at = node->mesh && node->visible ? by_mesh.first[node->mesh->index] : PL_NONE;
             at != PL_NONE; at = by_mesh.next[at]) {
            for (size_t instance = 0; instance < node->instance_count; instance++) {
                if (!pl_include_at_rest(builder->load, bounds, node, instance,
                                        geometries->items[at])) {
                    return false;
                }
            }
        }
    }
    *bounds = pl_holds_any(bounds) ? *bounds : (plinth_bounds){0};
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
    pl_space_change by = pl_turn_upright(options->up);
    by.scale = options->scale != 0 ? options->scale : 1;
    if (!wants_placing(options)) {
        return true;
    }
    if (options->fit && !fit(builder, geometries, &by)) {
        return false;
    }
    builder->placement = (pl_placement){.up = options->up, .scale = pl_nearest_finite(by.scale)};
    for (size_t axis = 0; axis < 3; axis++) {
        builder->placement.zero[axis] = -by.centre[by.from[axis]] * by.scale * by.sign[axis];
    }
    return pl_change_scene(builder, by, change);
}

bool pl_mirror_scene(pl_builder *builder, pl_space_change *change) {
    const pl_space_change mirror = {.from = {0, 1, 2}, .sign = {1, 1, -1}, .scale = 1};
    return !builder->load->options.left_handed || pl_change_scene(builder, mirror, change);
}
