/* The quick way to a normal, which needs no adjacency: sum every face into its positions. That is
 * the answer wherever the faces share a smoothing group, or all lie within half the crease angle of
 * their mean, since no two can then be a whole crease angle apart. */
#include "mesh/normals/job.h"

/* A sum shorter than this, in radians, may be what is left of faces that cancel. */
#define SHORTEST_SUM 1e-3
#define SPANS_PER_CANCEL_CHECK 1024

typedef struct range_sums {
    uint32_t first, count;
    float *normals; /* these arrays start at the first position */
    uint8_t *in_doubt;
    uint32_t *groups; /* of the latest face, or 0 */
} range_sums;

typedef void span_fn(const pl_normals_job *job, const pl_face_span *span, range_sums sums);

static bool visit_spans(const pl_normals_job *job, const pl_position_range *range, range_sums sums,
                        span_fn *visit) {
    for (size_t i = 0; i < job->spans.count; i++) {
        if (i % SPANS_PER_CANCEL_CHECK == 0 && !pl_progress(job->load, 0, 1)) {
            return false;
        }
        if (pl_span_smooths_in(&job->spans.items[i], range)) {
            visit(job, &job->spans.items[i], sums);
        }
    }
    return true;
}

static inline void add_weighted(float *sum, const float normal[3], float weight) {
    sum[0] += normal[0] * weight;
    sum[1] += normal[1] * weight;
    sum[2] += normal[2] * weight;
}

static void add_triangles(const pl_normals_job *job, const pl_face_span *span, range_sums sums) {
    const uint32_t *indices = job->position_indices + span->first_corner;
    pl_triangle_batch batch;
    pl_measure_triangles(job->load->cpu, job->positions, indices, span->face_count, &batch, true);
    for (size_t i = 0; i < span->face_count; i++) {
        const float normal[3] = {batch.normals[0][i], batch.normals[1][i], batch.normals[2][i]};
        for (size_t corner = 0; corner < 3; corner++) {
            size_t at = indices[i * 3 + corner] - sums.first;
            if (at < sums.count) {
                add_weighted(sums.normals + at * 3, normal, batch.angles[corner][i]);
            }
        }
    }
}

static void add_faces(const pl_normals_job *job, const pl_face_span *span, range_sums sums) {
    if (span->face_size == 3) {
        add_triangles(job, span, sums);
        return;
    }
    for (uint32_t i = 0; i < span->face_count; i++) {
        pl_face face = pl_span_face(job, span, i);
        pl_vector exact = pl_face_normal(face);
        const float normal[3] = {(float)exact.x, (float)exact.y, (float)exact.z};
        for (uint32_t corner = 0; corner < face.size; corner++) {
            size_t at = face.indices[corner] - sums.first;
            if (at < sums.count) {
                add_weighted(sums.normals + at * 3, normal, pl_corner_angle(face, corner, exact));
            }
        }
    }
}

static void normalize_sums(range_sums sums) {
    for (uint32_t at = 0; at < sums.count; at++) {
        pl_vector sum = pl_vector_at(sums.normals, at);
        sums.in_doubt[at] = pl_dot(sum, sum) < SHORTEST_SUM * SHORTEST_SUM;
        pl_store_normal(sums.normals + (size_t)at * 3, sum);
    }
}

static inline void doubt_if_apart(range_sums sums, const uint32_t *indices, size_t size,
                                  const float normal[3], float least_cosine) {
    for (size_t corner = 0; corner < size; corner++) {
        size_t at = indices[corner] - sums.first;
        if (at < sums.count) {
            const float *mean = sums.normals + at * 3;
            if (mean[0] * normal[0] + mean[1] * normal[1] + mean[2] * normal[2] < least_cosine &&
                !pl_is_zero(pl_vector_at(normal, 0))) {
                sums.in_doubt[at] = true;
            }
        }
    }
}

static void check_angles(const pl_normals_job *job, const pl_face_span *span, range_sums sums) {
    const uint32_t *indices = job->position_indices + span->first_corner;
    float least_cosine = job->half_crease_cosine;
    uint32_t count = span->face_count;
    if (span->face_size == 3) {
        pl_triangle_batch batch;
        pl_measure_triangles(job->load->cpu, job->positions, indices, count, &batch, false);
        for (size_t i = 0; i < count; i++) {
            const float normal[3] = {batch.normals[0][i], batch.normals[1][i], batch.normals[2][i]};
            doubt_if_apart(sums, indices + i * 3, 3, normal, least_cosine);
        }
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        pl_face face = pl_span_face(job, span, i);
        pl_vector exact = pl_face_normal(face);
        const float normal[3] = {(float)exact.x, (float)exact.y, (float)exact.z};
        doubt_if_apart(sums, face.indices, face.size, normal, least_cosine);
    }
}

static void check_groups(const pl_normals_job *job, const pl_face_span *span, range_sums sums) {
    const uint32_t *indices = job->position_indices + span->first_corner;
    for (size_t corner = 0; corner < (size_t)span->face_count * span->face_size; corner++) {
        size_t at = indices[corner] - sums.first;
        if (at < sums.count) {
            if (sums.groups[at] != 0 && sums.groups[at] != span->group) {
                sums.in_doubt[at] = true;
            }
            sums.groups[at] = span->group;
        }
    }
}

bool pl_average_normals(const pl_normals_job *job, pl_position_range *range) {
    range->in_doubt = pl_allocate(job->load, range->count, sizeof *range->in_doubt);
    range_sums sums = {.first = range->first,
                       .count = range->count,
                       .normals = job->position_normals + (size_t)range->first * 3,
                       .in_doubt = range->in_doubt};
    if (!sums.in_doubt || !visit_spans(job, range, sums, add_faces)) {
        return false;
    }
    normalize_sums(sums);
    if (job->has_groups) {
        sums.groups = pl_allocate_zeroed(job->load, range->count, sizeof *sums.groups);
        bool checked = sums.groups && visit_spans(job, range, sums, check_groups);
        pl_release(job->load, sums.groups);
        return checked;
    }
    return !job->has_creases || visit_spans(job, range, sums, check_angles);
}
