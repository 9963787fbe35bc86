/* Finds the equal items in an array of float tuples. Zero equals minus zero. */
#ifndef PL_MESH_DISTINCT_H
#define PL_MESH_DISTINCT_H

#include "base/load.h"

typedef struct pl_tuples {
    const float *values;
    uint32_t width; /* the floats in each */
    uint32_t count;
} pl_tuples;

/* The distinct tuples, numbered in the order in which they first appear. All are new blocks. */
typedef struct pl_distinct {
    float *values;
    uint32_t count;
    uint32_t *numbers; /* for each of the original tuples */
} pl_distinct;

/* Leaves `values` and `numbers` NULL if no two are equal. A task must not ask for `threads`. */
bool pl_find_distinct(pl_load *load, pl_tuples tuples, bool threads, pl_distinct *result);

#endif
