#include "scene/origin.h"

#include "base/math/bounds.h"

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

pl_box pl_empty_box(void) {
    return (pl_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

void pl_include_in_box(pl_box *box, const double point[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        box->min[axis] = fmin(box->min[axis], point[axis]);
        box->max[axis] = fmax(box->max[axis], point[axis]);
    }
}

double pl_longest_side(const pl_box *box) {
    const double *min = box->min, *max = box->max;
    return fmax(0, fmax(max[0] - min[0], fmax(max[1] - min[1], max[2] - min[2])));
}

double pl_least_size_in(const pl_box *box) {
    double reach = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        reach = fmax(reach, fmax(-box->min[axis], box->max[axis]));
    }
    int exponent;
    frexp(reach, &exponent);
    return reach > 0 ? ldexp(1, exponent - FLT_MANT_DIG) / COARSEST_SPACING : 0;
}

double pl_greatest_scale(const float matrix[16]) {
    double squared = 0;
    for (const float *column = matrix; column < matrix + 12; column += 4) {
        double x = column[0], y = column[1], z = column[2];
        squared = fmax(squared, x * x + y * y + z * z);
    }
    return sqrt(squared);
}
