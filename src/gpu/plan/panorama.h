/* Equirectangular pictures of all directions, in floats. A row is a circle of latitude, from +Y
 * down. The middle column faces +X, and +Z is to the right of it. */
#ifndef PLINTH_GPU_PLAN_PANORAMA_H
#define PLINTH_GPU_PLAN_PANORAMA_H

#include "base/math/vector.h"
#include "base/memory.h"

/* It is half as high as it is wide. A texel is red, green, blue and a weight. */
typedef struct pl_panorama {
    float *texels;
    size_t width;
} pl_panorama;

/* Black, with no weight. Its texels are NULL on failure, here and below. */
pl_panorama pl_new_panorama(pl_load *load, size_t width);

/* From an uncompressed image of any size, with a weight of 1. What is negative or no number
 * becomes 0. */
pl_panorama pl_panorama_from_image(pl_load *load, const plinth_image *image, size_t width);

pl_panorama pl_resize_panorama(pl_load *load, pl_panorama from, size_t width);

/* The angle from +Y to the middle of a row. */
static inline double pl_row_angle(size_t row, size_t height) {
    return PL_PI * ((double)row + 0.5) / (double)height;
}

#endif
