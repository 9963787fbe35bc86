/* Measures the normals and corner angles of triangles, a batch at a time. */
#include "mesh/normals/faces.h"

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

PL_SPECIALIZED void gather_edges(const float *positions, const uint32_t *indices, size_t count,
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
            batch->angles[0][i] = pl_polar_angle(uv, length);
            batch->angles[1][i] = pl_polar_angle(uu - uv, length);
            batch->angles[2][i] = (float)PL_PI - batch->angles[0][i] - batch->angles[1][i];
        }
    }
    for (size_t i = 0; !all_accurate && i < count; i++) {
        if (!accurate[i]) {
            measure_in_doubles((pl_face){positions, indices + i * 3, 3}, batch, i);
        }
    }
}

PL_FOR_AVX2 static void measure_avx2(const float *positions, const uint32_t *indices, size_t count,
                                     pl_triangle_batch *batch, bool with_angles) {
    with_angles ? measure(positions, indices, count, batch, true)
                : measure(positions, indices, count, batch, false);
}

void pl_measure_triangles(pl_cpu cpu, const float *positions, const uint32_t *indices, size_t count,
                          pl_triangle_batch *batch, bool with_angles) {
    if (PL_X86 && cpu != PL_CPU_SCALAR) {
        measure_avx2(positions, indices, count, batch, with_angles);
    } else {
        with_angles ? measure(positions, indices, count, batch, true)
                    : measure(positions, indices, count, batch, false);
    }
}
