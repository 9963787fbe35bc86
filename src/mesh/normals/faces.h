/* What a face adds to the normals at its corners: its own normal, weighted by the corner's angle.
 * The angles around a point add up to the same however the faces there are cut. */
#ifndef PL_MESH_NORMALS_FACES_H
#define PL_MESH_NORMALS_FACES_H

#include "base/compiler.h"
#include "base/cpu.h"
#include "mesh/face.h"

#include <math.h>
#include <stdbool.h>

#define PL_PI 3.14159265358979323846

static inline bool pl_is_zero(pl_vector a) {
    return a.x == 0 && a.y == 0 && a.z == 0;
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

/* A face has no normal if it is narrower than this share of its longest edge. */
#define PL_THINNEST_FACE 1e-6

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

/* Of unit length, or zero if the face is so thin that rounding decides which way it points. */
PL_SPECIALIZED pl_vector pl_face_normal(pl_face face) {
    double longest_squared = 0;
    pl_vector from = pl_face_corner(face, face.size - 1);
    for (uint32_t corner = 0; corner < face.size; corner++) {
        pl_vector to = pl_face_corner(face, corner);
        pl_vector edge = pl_minus(to, from);
        longest_squared = PL_MAX(longest_squared, pl_dot(edge, edge));
        from = to;
    }
    pl_vector area = pl_face_area_vector(face);
    double length = sqrt(pl_dot(area, area));
    return pl_scaled(area, length > PL_THINNEST_FACE * longest_squared ? 1 / length : 0);
}

/* In radians, and above pi at a reflex corner. Of a row of corners at one place, the first gets
 * the whole angle. */
PL_SPECIALIZED float pl_corner_angle(pl_face face, uint32_t corner, pl_vector normal) {
    pl_vector here = pl_face_corner(face, corner);
    pl_vector back = pl_minus(pl_face_corner(face, pl_corner_before(corner, face.size)), here);
    if (pl_is_zero(back)) {
        return 0;
    }
    pl_vector ahead;
    do {
        corner = pl_corner_after(corner, face.size);
        ahead = pl_minus(pl_face_corner(face, corner), here);
    } while (pl_is_zero(ahead));
    double x = pl_dot(ahead, back);
    double y = pl_dot(pl_cross(ahead, back), normal);
    double size = fabs(x) + fabs(y);
    if (size == 0) {
        return 0;
    }
    float angle = pl_polar_angle((float)(x * (1 / size)), (float)(fabs(y) * (1 / size)));
    return y < 0 ? (float)(2 * PL_PI) - angle : angle;
}

/* The same for many triangles, with an array for each number so that the loops vectorise. */
#define PL_TRIANGLE_BATCH 128

typedef struct pl_triangle_batch {
    float normals[3][PL_TRIANGLE_BATCH]; /* by axis */
    float angles[3][PL_TRIANGLE_BATCH];  /* by corner */
} pl_triangle_batch;

void pl_measure_triangles(pl_cpu cpu, const float *positions, const uint32_t *indices, size_t count,
                          pl_triangle_batch *batch, bool with_angles);

#endif
