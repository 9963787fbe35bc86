/* A fan's tangent is the mean of the directions in which u grows on its triangles, each laid flat
 * against the vertex's normal and weighted by the triangle's angle there. */
#include "base/cpu.h"
#include "base/math/float3.h"
#include "base/math/vector.h"
#include "mesh/refine/tangents/job.h"

#include <math.h>

#define BATCH 32
#define TINY 1e-36F /* added to divisors, where a test for zero would be a branch */

/* Triangles side by side, by corner and then axis, so that compilers vectorise the arithmetic. */
typedef struct batch {
    float positions[3][3][BATCH], normals[3][3][BATCH], v[3][BATCH];
    float shares[3][3][BATCH];
} batch;

PL_SPECIALIZED pl_float3 lane_of(float values[3][BATCH], size_t lane) {
    return (pl_float3){values[0][lane], values[1][lane], values[2][lane]};
}

PL_SPECIALIZED pl_float3 laid_flat(pl_float3 a, pl_float3 normal) {
    return pl_float3_minus(a, pl_float3_scaled(normal, pl_float3_dot(a, normal)));
}

/* About 1 long, so that squares stay in range whatever the model's size. */
PL_SPECIALIZED pl_float3 tamed(pl_float3 a) {
    return pl_float3_scaled(a, 1 / (fabsf(a.x) + fabsf(a.y) + fabsf(a.z) + TINY));
}

/* Within 0.0001 radians (Abramowitz and Stegun, 4.4.45), and unlike acosf the same everywhere.
 * Never quite 0, so that a sliver on its own still gives a direction. */
PL_SPECIALIZED float angle_between(pl_float3 a, pl_float3 b) {
    const float right_angle = 1.5707963F;
    float cosine = pl_float3_dot(a, b) / sqrtf(pl_float3_dot(a, a) * pl_float3_dot(b, b) + TINY);
    float c = fabsf(cosine);
    float acute =
        sqrtf(fabsf(1 - c)) * (1.5707288F + c * (-0.2121144F + c * (0.074261F - c * 0.0187293F)));
    return right_angle - copysignf(right_angle - acute, cosine) + 1e-6F;
}

/* The shares point toward +u on mirrored triangles, and away from it on the others. */
PL_SPECIALIZED void weigh_corners(batch *work) {
    for (size_t lane = 0; lane < BATCH; lane++) {
        pl_float3 a = lane_of(work->positions[0], lane);
        pl_float3 b = lane_of(work->positions[1], lane);
        pl_float3 c = lane_of(work->positions[2], lane);
        pl_float3 along_u = tamed(pl_float3_minus(
            pl_float3_scaled(pl_float3_minus(b, a), work->v[2][lane] - work->v[0][lane]),
            pl_float3_scaled(pl_float3_minus(c, a), work->v[1][lane] - work->v[0][lane])));
        const pl_float3 edges[3] = {tamed(pl_float3_minus(b, a)), tamed(pl_float3_minus(c, b)),
                                    tamed(pl_float3_minus(a, c))};
        PL_UNROLLED
        for (size_t i = 0; i < 3; i++) {
            pl_float3 normal = lane_of(work->normals[i], lane);
            pl_float3 flat = laid_flat(along_u, normal);
            float angle =
                angle_between(laid_flat(edges[i], normal),
                              laid_flat(pl_float3_scaled(edges[(i + 2) % 3], -1), normal));
            pl_float3 share =
                pl_float3_scaled(flat, angle / sqrtf(pl_float3_dot(flat, flat) + TINY));
            work->shares[i][0][lane] = share.x;
            work->shares[i][1][lane] = share.y;
            work->shares[i][2][lane] = share.z;
        }
    }
}

PL_SPECIALIZED void add_batch(const pl_tangent_job *job, batch *work, size_t first, size_t count) {
    const uint32_t *indices = job->geometry->indices + 3 * first;
    size_t width = job->geometry->width;
    size_t v_offset = pl_channel_offset(job->geometry->channels, job->uvs) + 1;
    for (size_t lane = 0; lane < count; lane++) {
        PL_UNROLLED
        for (size_t i = 0; i < 3; i++) {
            const float *vertex = job->geometry->vertices + indices[3 * lane + i] * width;
            PL_UNROLLED
            for (size_t axis = 0; axis < 3; axis++) {
                work->positions[i][axis][lane] = vertex[axis];
                work->normals[i][axis][lane] = vertex[3 + axis];
            }
            work->v[i][lane] = vertex[v_offset];
        }
    }
    weigh_corners(work);
    float *sums = pl_values_of(job->geometry, PL_TANGENTS);
    for (size_t lane = 0; lane < count; lane++) {
        uint8_t kind = job->kinds[first + lane];
        if (!(kind & PL_HAS_DIRECTION)) {
            continue;
        }
        float w = kind & PL_JOINS_UPRIGHT ? 1.0F : -1.0F;
        PL_UNROLLED
        for (size_t i = 0; i < 3; i++) {
            float *sum = sums + job->leaders[indices[3 * lane + i]] * width;
            sum[0] += work->shares[i][0][lane];
            sum[1] += work->shares[i][1][lane];
            sum[2] += work->shares[i][2][lane];
            sum[3] = w;
        }
    }
}

PL_SPECIALIZED void add_triangles(const pl_tangent_job *job) {
    batch work = {0};
    size_t count = job->geometry->index_count / 3;
    for (size_t first = 0; first < count; first += BATCH) {
        add_batch(job, &work, first, PL_MIN(BATCH, count - first));
    }
}

PL_FOR_AVX2 static void add_triangles_avx2(const pl_tangent_job *job) {
    add_triangles(job);
}

/* Where the uvs give no direction, any that lies along the surface will do. */
static void finish_tangent(float *tangent, pl_vector normal) {
    pl_vector sum = pl_scaled(pl_vector_at(tangent, 0), -tangent[3]);
    sum = pl_minus(sum, pl_scaled(normal, pl_dot(sum, normal)));
    double square = pl_dot(sum, sum);
    if (!(square > 1e-24 && square < HUGE_VAL)) {
        pl_vector axis = fabs(normal.x) < 0.9 ? (pl_vector){1, 0, 0} : (pl_vector){0, 1, 0};
        sum = pl_minus(axis, pl_scaled(normal, pl_dot(axis, normal)));
        square = pl_dot(sum, sum);
    }
    sum = pl_scaled(sum, 1 / sqrt(square));
    tangent[0] = (float)sum.x;
    tangent[1] = (float)sum.y;
    tangent[2] = (float)sum.z;
}

void pl_average_tangents(const pl_tangent_job *job) {
    const pl_geometry geometry = *job->geometry;
    size_t width = geometry.width;
    float *tangents = pl_values_of(&geometry, PL_TANGENTS);
    const float *normals = pl_values_of(&geometry, PL_NORMALS);
    for (size_t i = 0; i < geometry.vertex_count; i++) {
        tangents[i * width] = 0; /* the rest of the fallback suits an empty sum */
    }
    if (job->load->cpu >= PL_CPU_AVX2) {
        add_triangles_avx2(job);
    } else {
        add_triangles(job);
    }
    for (size_t i = 0; i < geometry.vertex_count; i++) {
        if (job->leaders[i] == i) {
            finish_tangent(tangents + i * width, pl_vector_at(normals + i * width, 0));
        }
    }
    for (size_t i = 0; i < geometry.vertex_count; i++) {
        if (job->leaders[i] != i) {
            memcpy(tangents + i * width, tangents + job->leaders[i] * width, 4 * sizeof(float));
        }
    }
}
