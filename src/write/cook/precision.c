/* The default error bounds, and the sizes that they are shares of. */
#include "write/cook/precision.h"

#include "base/math/bounds.h"
#include "base/math/numbers.h"

static double bound_of(float option, double by_default) {
    return option == 0 ? by_default : PL_MAX(option, 0);
}

/* A clip with no mesh is as large as its skeleton. */
static double size_of_model(const plinth_scene *scene) {
    plinth_bounds bounds = scene->draw_count > 0 ? scene->bounds : pl_empty_bounds();
    for (size_t i = 0; scene->draw_count == 0 && i < scene->node_count; i++) {
        pl_include_point(&bounds, scene->nodes[i]->node_to_world + 12);
    }
    return pl_size_of_bounds(&bounds);
}

pl_error_bounds pl_error_bounds_of(const plinth_scene *scene, const plinth_write_options *options) {
    return (pl_error_bounds){.position = bound_of(options->position_error, 0.0001),
                             .normal = bound_of(options->normal_error, 1.5) * PL_RADIANS_PER_DEGREE,
                             .rotation =
                                 bound_of(options->rotation_error, 0.1) * PL_RADIANS_PER_DEGREE,
                             .uv = bound_of(options->uv_error, 1.0 / 8192),
                             .color = bound_of(options->color_error, 0.002),
                             .weight = bound_of(options->weight_error, 0.004),
                             .model_size = size_of_model(scene)};
}

int pl_grid_exponent(double error) {
    const int finer_than_floats = FLT_MIN_EXP - FLT_MANT_DIG;
    return error > 0 ? PL_MAX(ilogb(2 * error), finer_than_floats) : finer_than_floats;
}

plinth_bounds pl_bounds_of_mesh(const plinth_mesh *mesh) {
    plinth_bounds box = pl_empty_bounds();
    for (size_t i = 0; i < mesh->part_count; i++) {
        pl_include_bounds(&box, &mesh->parts[i]->bounds);
    }
    return box;
}

double pl_size_of_bounds(const plinth_bounds *bounds) {
    double longest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        longest = PL_MAX(longest, (double)bounds->max[axis] - bounds->min[axis]);
    }
    return longest;
}
