/* What a face adds to the normals at its corners: its own normal, weighted by the corner's angle.
 * The angles around a point add up to the same however the faces there are cut. */
#ifndef PL_MESH_NORMALS_FACES_H
#define PL_MESH_NORMALS_FACES_H

#include "base/compiler.h"
#include "base/cpu.h"
#include "mesh/face.h"

#include <math.h>
#include <stdbool.h>

static inline bool pl_is_zero(pl_vector a) {
    return a.x == 0 && a.y == 0 && a.z == 0;
}

/* Whether three floats are not all zero. */
static inline bool pl_has_direction(const float *normal) {
    return (pl_load_u32(normal) | pl_load_u32(normal + 1) | pl_load_u32(normal + 2)) << 1 != 0;
}

static inline bool pl_same_normal(const float *a, const float *b) {
    return ((pl_load_u32(a) ^ pl_load_u32(b)) | (pl_load_u32(a + 1) ^ pl_load_u32(b + 1)) |
            (pl_load_u32(a + 2) ^ pl_load_u32(b + 2))) == 0;
}

/* Stores the direction of `a`, or up if it has none. Adding zero turns -0 into 0, so that equal
 * normals have equal bits. */
static inline void pl_store_normal(float *normal, pl_vector a) {
    double length_squared = pl_dot(a, a);
    pl_vector unit =
        length_squared > 0 ? pl_scaled(a, 1 / sqrt(length_squared)) : (pl_vector){0, 1, 0};
    normal[0] = (float)unit.x + 0.0F;
    normal[1] = (float)unit.y + 0.0F;
    normal[2] = (float)unit.z + 0.0F;
}

/* atan2 for y >= 0, within a millionth. The system's differs from machine to machine, and doesn't
 * vectorise. With t = (|x| - y) / (|x| + y), the acute angle is pi/4 - atan t. Taking the factor
 * 1 - t out of that keeps tiny angles accurate, and what is left is fitted at Chebyshev nodes. */
static inline float pl_polar_angle(float x, float y) {
    const float right_angle = (float)(PL_PI / 2);
    float rise = 2 * y / (fabsf(x) + y);
    float t = 1 - rise;
    float square = t * t;
    float fit = -0.00579818841F;
    fit = fit * square + 0.0247267589F;
    fit = fit * square - 0.0514321122F;
    fit = fit * square + 0.0791633027F;
    fit = fit * square - 0.118561451F;
    fit = fit * square + 0.214599502F;
    float acute = rise * (right_angle / 2 - (t + square) * fit);
    return (right_angle - copysignf(right_angle, x)) + copysignf(acute, x);
}

/* Faces of one size whose corners follow each other. */
typedef struct pl_faces {
    const float *positions;
    const uint32_t *indices;
    uint32_t count, size;
} pl_faces;

#define PL_MOST_MEASURED_FACES 128

/* Writes four floats for each face: its normal, and a 0. The normal is of unit length, or zero if
 * the face is so thin that rounding decides which way it points.
 *
 * Writes each corner's angle too, in radians and above pi at a reflex corner. Of a row of corners
 * at one place, the first gets the whole angle. */
void pl_measure_faces(pl_cpu cpu, pl_faces faces, float *normals, float *angles);

#endif
