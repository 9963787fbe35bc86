/* A column is one accessor's items as they are about to be compressed: quantised, and in the form
 * that their meshopt filter expects. The functions that make one take `count` items of floats, and
 * keep those as they are where no integers would be within the error. */
#ifndef PL_WRITE_COOK_COLUMNS_H
#define PL_WRITE_COOK_COLUMNS_H

#include "formats/gltf/geometry/items.h"
#include "write/cook/precision.h"

typedef struct pl_column {
    void *bytes;         /* a block; NULL for no column, or if the write failed */
    size_t size, stride; /* of all the bytes, and of an element that meshopt takes the deltas of */
    pl_meshopt_mode mode;
    pl_meshopt_filter filter;

    /* What an accessor says of it, once it is decoded. */
    size_t count, width;
    pl_gltf_component component;
    bool is_normalized;
    plinth_bounds range; /* of floats whose width is up to 3 */
} pl_column;

pl_column pl_float_column(pl_load *load, const float *values, size_t count, size_t width);

/* Multiples of two to the power of `exponent`. They decode to floats in the model's own units. */
pl_column pl_grid_column(pl_load *load, const float *values, size_t count, size_t width,
                         int exponent);

/* Normals or tangents, by `width`. Each has four floats, and `error` is in radians. */
pl_column pl_direction_column(pl_load *load, const float *values, size_t count, size_t width,
                              double error);

/* Unit quaternions, with `error` in radians. */
pl_column pl_rotation_column(pl_load *load, const float *values, size_t count, double error);

/* The largest integer of the smallest type whose steps are at most `step`; 0 if none will do. */
uint32_t pl_unorm_steps(double step);

/* Numbers from 0 to 1, in `steps` from pl_unorm_steps. An item is padded to four bytes, unless its
 * width is 1. */
pl_column pl_unorm_column(pl_load *load, const float *values, size_t count, size_t width,
                          uint32_t steps);

/* Four whole numbers each. */
pl_column pl_joint_column(pl_load *load, const float *values, size_t count);

/* Indices of up to `vertex_count` vertices, in as few bits as glTF allows. */
pl_column pl_index_column(pl_load *load, const uint32_t *indices, size_t count, size_t vertex_count,
                          pl_meshopt_mode mode);

/* Has meshopt take elements of another size than an item's. The last is filled up with zeros. */
bool pl_set_stride(pl_load *load, pl_column *column, size_t stride);

/* Replaces the column by one whose item i is its item order[i]. */
bool pl_reorder_column(pl_load *load, pl_column *column, const uint32_t *order, size_t count);

/* Writes the floats that a reader will get. Its items must have no padding. */
bool pl_decode_column(pl_load *load, const pl_column *column, float *out);

#endif
