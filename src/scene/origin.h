#ifndef PL_SCENE_ORIGIN_H
#define PL_SCENE_ORIGIN_H

#include "mesh/source.h"

/* True if the positions in use lie so far out that floats there are more than 1/100,000 of their
 * extent apart. Then it sets `origin` to their middle, and the reader should read them again, in
 * double precision, relative to that. */
bool pl_choose_origin(const pl_source *source, double origin[3]);

/* For the readers whose roots may lie far out. */
typedef struct pl_box {
    double min[3], max[3];
} pl_box;

pl_box pl_empty_box(void);
void pl_include_in_box(pl_box *box, const double point[3]);
double pl_longest_side(const pl_box *box); /* 0 if it is empty */

/* The size below which a model at this place needs an origin of its own. */
double pl_least_size_in(const pl_box *box);

/* The length of the matrix's longest axis. */
double pl_greatest_scale(const float matrix[16]);

#endif
