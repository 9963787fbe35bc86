#include "mesh/normals/faces.h"

/* A face has no normal if it is narrower than this share of its longest edge. */
#define THINNEST_FACE 1e-6

/* atan2 for y >= 0, within a millionth. The system's differs from machine to machine, and doesn't
 * vectorise. With t = (|x| - y) / (|x| + y), the acute angle is pi/4 - atan t. Taking the factor
 * 1 - t out of that keeps tiny angles accurate, and what is left is fitted at Chebyshev nodes. */
static inline float angle_of(float x, float y) {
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

pl_vector pl_face_normal(pl_face face) {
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
    return pl_scaled(area, length > THINNEST_FACE * longest_squared ? 1 / length : 0);
}

float pl_corner_angle(pl_face face, uint32_t corner, pl_vector normal) {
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
    float angle = angle_of((float)(x / size), (float)(fabs(y) / size));
    return y < 0 ? (float)(2 * PL_PI) - angle : angle;
}

static PL_NOINLINE void measure_in_doubles(pl_face face, pl_triangle_batch *batch, size_t at) {
    pl_vector normal = pl_face_normal(face);
    batch->normals[0][at] = (float)normal.x;
    batch->normals[1][at] = (float)normal.y;
    batch->normals[2][at] = (float)normal.z;
    for (uint32_t corner = 0; corner < 3; corner++) {
        batch->angles[corner][at] = pl_corner_angle(face, corner, normal);
    }
}

/* The two edges that leave each triangle's first corner. */
typedef struct edge_batch {
    float u[3][PL_TRIANGLE_BATCH], v[3][PL_TRIANGLE_BATCH];
} edge_batch;

static inline void gather_edges(const float *positions, const uint32_t *indices, size_t count,
                                edge_batch *edges) {
    for (size_t i = 0; i < count; i++) {
        const float *a = positions + (size_t)indices[i * 3] * 3;
        const float *b = positions + (size_t)indices[i * 3 + 1] * 3;
        const float *c = positions + (size_t)indices[i * 3 + 2] * 3;
        for (size_t axis = 0; axis < 3; axis++) {
            edges->u[axis][i] = b[axis] - a[axis];
            edges->v[axis][i] = c[axis] - a[axis];
        }
    }
}

static inline float dot_at(float (*a)[PL_TRIANGLE_BATCH], float (*b)[PL_TRIANGLE_BATCH], size_t i) {
    return a[0][i] * b[0][i] + a[1][i] * b[1][i] + a[2][i] * b[2][i];
}

/* Floats serve all but the triangles that are very thin, small or large; those are done again. */
PL_SPECIALIZED void measure(const float *positions, const uint32_t *indices, size_t count,
                            pl_triangle_batch *batch, bool with_angles) {
    edge_batch edges;
    gather_edges(positions, indices, count, &edges);
    int32_t accurate[PL_TRIANGLE_BATCH];
    int32_t all_accurate = true;
    for (size_t i = 0; i < count; i++) {
        float x = edges.u[1][i] * edges.v[2][i] - edges.u[2][i] * edges.v[1][i];
        float y = edges.u[2][i] * edges.v[0][i] - edges.u[0][i] * edges.v[2][i];
        float z = edges.u[0][i] * edges.v[1][i] - edges.u[1][i] * edges.v[0][i];
        float uu = dot_at(edges.u, edges.u, i);
        float vv = dot_at(edges.v, edges.v, i);
        float length = sqrtf(x * x + y * y + z * z);
        accurate[i] = (length > 1e-3F * (uu + vv) + 1e-15F) & (length < 1e15F);
        all_accurate &= accurate[i];
        float scale = 1 / length;
        batch->normals[0][i] = x * scale;
        batch->normals[1][i] = y * scale;
        batch->normals[2][i] = z * scale;
        if (with_angles) {
            float uv = dot_at(edges.u, edges.v, i);
            batch->angles[0][i] = angle_of(uv, length);
            batch->angles[1][i] = angle_of(uu - uv, length);
            batch->angles[2][i] = (float)PL_PI - batch->angles[0][i] - batch->angles[1][i];
        }
    }
    for (size_t i = 0; !all_accurate && i < count; i++) {
        if (!accurate[i]) {
            measure_in_doubles((pl_face){positions, indices + i * 3, 3}, batch, i);
        }
    }
}

void pl_measure_triangles(const float *positions, const uint32_t *indices, size_t count,
                          pl_triangle_batch *batch) {
    measure(positions, indices, count, batch, true);
}

void pl_find_triangle_normals(const float *positions, const uint32_t *indices, size_t count,
                              pl_triangle_batch *batch) {
    measure(positions, indices, count, batch, false);
}
