/* How far compression may move each kind of value. */
#ifndef PL_WRITE_COOK_PRECISION_H
#define PL_WRITE_COOK_PRECISION_H

#include "write/common.h"

/* The options' error bounds, with their defaults filled in. Zero keeps values exact. */
typedef struct pl_error_bounds {
    double position;         /* a share of a size */
    double normal, rotation; /* in radians */
    double uv, color, weight;
    double model_size; /* its longest side, in world space */
} pl_error_bounds;

/* A small thing in a large model is measured against this many times its own size instead. */
#define PL_MOST_SIZES 4

/* Rounding each of three coordinates by 1 moves a point by the root of 3. */
#define PL_ROOT_OF_3 1.7320508075688772

pl_error_bounds pl_error_bounds_of(const plinth_scene *scene, const plinth_write_options *options);

/* Of the coarsest power of two whose multiples lie within `error` of any number: -12 for 0.0002. */
int pl_grid_exponent(double error);

plinth_bounds pl_bounds_of_mesh(const plinth_mesh *mesh);
double pl_size_of_bounds(const plinth_bounds *bounds); /* their longest side */

#endif
