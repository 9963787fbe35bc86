#include "scene/origin.h"

#include "mesh/bounds.h"

#include <math.h>

#define SAMPLE_COUNT 256
#define COARSEST_SPACING 1e-5

static plinth_bounds bounds_of_corners(const pl_source *source, size_t step) {
    const pl_channel *positions = &source->channels[PL_POSITIONS];
    plinth_bounds bounds = pl_empty_bounds();
    for (size_t corner = 0; corner < source->corner_count; corner += step) {
        pl_include_point(&bounds, positions->values + 3 * (size_t)positions->indices[corner]);
    }
    return bounds;
}

/* The gap between floats at the box's farthest reach, as a fraction of its longest side. */
static double relative_spacing(const plinth_bounds *bounds) {
    double reach = 0;
    double size = 0;
    for (int axis = 0; axis < 3; axis++) {
        reach = fmax(reach, fmaxf(-bounds->min[axis], bounds->max[axis]));
        size = fmax(size, (double)bounds->max[axis] - bounds->min[axis]);
    }
    int exponent;
    frexp(reach, &exponent);
    return reach == 0 ? 0 : size == 0 ? INFINITY : ldexp(1, exponent - FLT_MANT_DIG) / size;
}

bool pl_choose_origin(const pl_source *source, double origin[3]) {
    /* More points can at most double the relative spacing, by reaching the next power of two, so a
     * sample usually settles it. */
    plinth_bounds bounds = bounds_of_corners(source, source->corner_count / SAMPLE_COUNT + 1);
    bool is_one_point = source->channels[PL_POSITIONS].count == 1;
    if (is_one_point || relative_spacing(&bounds) <= COARSEST_SPACING / 4) {
        return false;
    }
    bounds = bounds_of_corners(source, 1);
    if (relative_spacing(&bounds) <= COARSEST_SPACING) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = ((double)bounds.min[axis] + bounds.max[axis]) / 2;
    }
    return true;
}
