/* What PLY and OFF have in common: one list of vertices, whose values are read just as they are
 * written and then put in order. */
#ifndef PL_FORMATS_VERTEX_LISTS_H
#define PL_FORMATS_VERTEX_LISTS_H

#include "base/math/matrix.h"
#include "mesh/source.h"

/* What white is, among colours of which this is the highest. Those from 0 to 1 overshoot a little
 * after filtering, and those from 0 to 255 go far higher. */
static inline float pl_white_for(float highest) {
    return highest > 2 ? 255 : 1;
}

/* For a point cloud: writes the indices of the finite positions, and returns their count. Scanners
 * write NaN where they saw nothing. */
uint32_t pl_list_finite_points(const pl_channel *positions, uint32_t *indices);

/* The first position that a corner uses and that is not finite, or PL_NONE. */
uint32_t pl_find_bad_corner(const pl_source *source);

/* Zeroes those that are not finite, which no corner may use, and warns of them. */
bool pl_clear_bad_positions(pl_load *load, const pl_channel *positions);

/* Once the source has its corners, and sRGB colours from 0 to 1: puts its normals, uvs and colours
 * into plinth's conventions. */
bool pl_finish_vertex_values(pl_load *load, pl_source *source);

#endif
