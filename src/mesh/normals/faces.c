/* Triangles and quads are measured in floats, many at once. Other faces, and those that are very
 * thin, small or large, are measured one by one in doubles. */
#include "mesh/normals/faces.h"

#include "base/math/float3.h"
#include "base/math/float4.h"

/* A face has no normal if it is narrower than this share of its longest edge. */
#define THINNEST_FACE 1e-6

static pl_vector exact_normal(pl_face face) {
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

static float exact_angle(pl_face face, uint32_t corner, pl_vector normal) {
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

static PL_NOINLINE void measure_exactly(pl_faces faces, size_t at, float *normals, float *angles) {
    pl_face face = {faces.positions, faces.indices + at * faces.size, faces.size};
    pl_vector normal = exact_normal(face);
    const float rounded[4] = {(float)normal.x, (float)normal.y, (float)normal.z, 0};
    memcpy(normals + 4 * at, rounded, sizeof rounded);
    for (uint32_t corner = 0; corner < face.size; corner++) {
        angles[at * face.size + corner] = exact_angle(face, corner, normal);
    }
}

/* One edge of each face, with an array for each axis so that the loops vectorise. */
typedef float edge_batch[3][PL_MOST_MEASURED_FACES];

/* Edge i leaves corner i. */
PL_SPECIALIZED void gather_edges(pl_faces faces, size_t size, edge_batch *edges) {
    for (size_t first = 0; first < faces.count; first += 4) {
        pl_float4 corners[4][4];
        PL_UNROLLED
        for (size_t lane = 0; lane < 4; lane++) {
            const uint32_t *indices = faces.indices + PL_MIN(first + lane, faces.count - 1) * size;
            PL_UNROLLED
            for (size_t i = 0; i < size; i++) {
                corners[i][lane] = pl_float4_at(faces.positions + (size_t)indices[i] * 3);
            }
        }
        PL_UNROLLED
        for (size_t i = 0; i < size; i++) {
            pl_float4_transpose(corners[i]);
        }
        PL_UNROLLED
        for (size_t i = 0; i < size; i++) {
            PL_UNROLLED
            for (size_t axis = 0; axis < 3; axis++) {
                pl_float4_store(edges[i][axis] + first,
                                pl_float4_minus(corners[(i + 1) % size][axis], corners[i][axis]));
            }
        }
    }
}

PL_SPECIALIZED pl_float3 edge_at(edge_batch edges, size_t face) {
    return (pl_float3){edges[0][face], edges[1][face], edges[2][face]};
}

/* Stores the direction of u x v and its length. Returns whether floats give them accurately. */
PL_SPECIALIZED bool store_cross(pl_float3 u, pl_float3 v, float *normal, float *length) {
    pl_float3 area = pl_float3_cross(u, v);
    *length = sqrtf(pl_float3_dot(area, area));
    float scale = 1 / *length;
    normal[0] = area.x * scale;
    normal[1] = area.y * scale;
    normal[2] = area.z * scale;
    normal[3] = 0;
    return (*length > 1e-3F * (pl_float3_dot(u, u) + pl_float3_dot(v, v)) + 1e-15F) &
           (*length < 1e15F);
}

/* These two return whether the results are accurate. */

PL_SPECIALIZED bool measure_triangle(edge_batch *edges, size_t face, float *normal, float *angles) {
    pl_float3 arriving = edge_at(edges[2], face);
    pl_float3 leaving = edge_at(edges[0], face);
    float length;
    bool is_accurate = store_cross(arriving, leaving, normal, &length);
    float first = pl_polar_angle(-pl_float3_dot(arriving, leaving), length);
    float second = pl_polar_angle(-pl_float3_dot(leaving, edge_at(edges[1], face)), length);
    angles[0] = first;
    angles[1] = second;
    angles[2] = (float)PL_PI - first - second;
    return is_accurate;
}

PL_SPECIALIZED bool measure_quad(edge_batch *edges, size_t face, float *normal, float *angles) {
    pl_float3 second = edge_at(edges[1], face);
    float length;
    bool is_accurate =
        store_cross(pl_float3_plus(edge_at(edges[0], face), second),
                    pl_float3_plus(second, edge_at(edges[2], face)), normal, &length);
    pl_float3 unit = {normal[0], normal[1], normal[2]};
    PL_UNROLLED
    for (size_t corner = 0; corner < 4; corner++) {
        pl_float3 arriving = edge_at(edges[(corner + 3) % 4], face);
        pl_float3 leaving = edge_at(edges[corner], face);
        float x = -pl_float3_dot(arriving, leaving);
        float y = pl_float3_dot(pl_float3_cross(arriving, leaving), unit);
        is_accurate &= y > 1e-3F * fabsf(x) + 1e-15F;
        is_accurate &= fabsf(x) < 1e3F * length;
        angles[corner] = pl_polar_angle(x, y);
    }
    return is_accurate;
}

PL_SPECIALIZED void measure_in_floats(pl_faces faces, size_t size, float *restrict normals,
                                      float *restrict angles) {
    edge_batch edges[4];
    gather_edges(faces, size, edges);
    int32_t accurate[PL_MOST_MEASURED_FACES];
    int32_t all_accurate = true;
    for (size_t i = 0; i < faces.count; i++) {
        accurate[i] = size == 3 ? measure_triangle(edges, i, normals + 4 * i, angles + 3 * i)
                                : measure_quad(edges, i, normals + 4 * i, angles + 4 * i);
        all_accurate &= accurate[i];
    }
    for (size_t i = 0; !all_accurate && i < faces.count; i++) {
        if (!accurate[i]) {
            measure_exactly(faces, i, normals, angles);
        }
    }
}

PL_SPECIALIZED void measure_small_faces(pl_faces faces, float *normals, float *angles) {
    faces.size == 3 ? measure_in_floats(faces, 3, normals, angles)
                    : measure_in_floats(faces, 4, normals, angles);
}

PL_FOR_AVX2 static void measure_with_avx2(pl_faces faces, float *normals, float *angles) {
    measure_small_faces(faces, normals, angles);
}

void pl_measure_faces(pl_cpu cpu, pl_faces faces, float *normals, float *angles) {
    if (faces.size != 3 && faces.size != 4) {
        for (size_t i = 0; i < faces.count; i++) {
            measure_exactly(faces, i, normals, angles);
        }
    } else if (PL_X86 && cpu != PL_CPU_SCALAR) {
        measure_with_avx2(faces, normals, angles);
    } else {
        measure_small_faces(faces, normals, angles);
    }
}
