/* What a face adds to the normals at its corners: its own normal, weighted by the corner's angle.
 * The angles around a point add up to the same however the faces there are cut. */
#ifndef PL_MESH_NORMALS_FACES_H
#define PL_MESH_NORMALS_FACES_H

#include "base/compiler.h"
#include "mesh/vector.h"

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

/* Of unit length, or zero if the face is so thin that rounding decides which way it points. */
pl_vector pl_face_normal(pl_face face);

/* In radians, and above pi at a reflex corner. Of a row of corners at one place, the first gets
 * the whole angle. */
float pl_corner_angle(pl_face face, uint32_t corner, pl_vector normal);

/* The same for many triangles, with an array for each number so that the loops vectorise. */
#define PL_TRIANGLE_BATCH 128

typedef struct pl_triangle_batch {
    float normals[3][PL_TRIANGLE_BATCH]; /* by axis */
    float angles[3][PL_TRIANGLE_BATCH];  /* by corner */
} pl_triangle_batch;

void pl_measure_triangles(const float *positions, const uint32_t *indices, size_t count,
                          pl_triangle_batch *batch);

/* Leaves out the angles. */
void pl_find_triangle_normals(const float *positions, const uint32_t *indices, size_t count,
                              pl_triangle_batch *batch);

#endif
