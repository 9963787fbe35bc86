/* The quick way to a normal, which needs no adjacency: sum every face into its positions. That is
 * the answer wherever the faces share a smoothing group, or all lie within half the crease angle of
 * their mean, since no two can then be a whole crease angle apart. */
#include "base/math/float4.h"
#include "mesh/normals/window.h"

/* A sum shorter than this, in radians, may be what is left of faces that cancel. */
#define SHORTEST_SUM 1e-3F

/* These two take the face size apart from the span, so that it can be a constant. */

PL_SPECIALIZED void add_faces(pl_window_span in, size_t size, float *sums) {
    for (size_t face = 0, count = in.span->face_count; face < count; face++) {
        pl_float4 normal = pl_float4_at(in.normals + 4 * face);
        for (size_t corner = face * size; corner < (face + 1) * size; corner++) {
            float *sum = sums + 4 * (size_t)in.slots[corner];
            pl_float4 weighted = pl_float4_times(normal, pl_float4_of(in.angles[corner]));
            pl_float4_store(sum, pl_float4_plus(pl_float4_at(sum), weighted));
        }
    }
}

/* Takes four corners of a face at a time. */
PL_SPECIALIZED void check_angles(pl_window_span in, size_t size, const pl_window *window) {
    const pl_float4 least_cosine = pl_float4_of(window->job->half_crease_cosine);
    const float *means = window->sums;
    uint8_t *in_doubt = window->in_doubt;
    for (size_t face = 0, count = in.span->face_count; face < count; face++) {
        const float *normal = in.normals + 4 * face;
        for (size_t first = 0; first < size; first += 4) {
            size_t slots[4];
            pl_float4 products[4];
            PL_UNROLLED
            for (size_t i = 0; i < 4; i++) {
                slots[i] = in.slots[face * size + PL_MIN(first + i, size - 1)];
                products[i] =
                    pl_float4_times(pl_float4_at(means + 4 * slots[i]), pl_float4_at(normal));
            }
            pl_float4_transpose(products);
            unsigned apart = pl_float4_below(
                pl_float4_plus(pl_float4_plus(products[0], products[1]), products[2]),
                least_cosine);
            if (PL_UNLIKELY(apart) && pl_has_direction(normal)) {
                PL_UNROLLED
                for (size_t i = 0; i < PL_MIN(size, 4); i++) {
                    in_doubt[slots[i]] |= (uint8_t)(apart >> i & 1);
                }
            }
        }
    }
}

static void check_groups(pl_window_span in, const pl_window *window) {
    uint32_t *latest_groups = window->tallies;
    uint32_t group = in.span->group;
    for (size_t corner = 0; corner < pl_span_corners(in.span); corner++) {
        uint32_t slot = in.slots[corner];
        window->in_doubt[slot] |= (latest_groups[slot] != 0) & (latest_groups[slot] != group);
        latest_groups[slot] = group;
    }
}

/* A sum with no length becomes +Y. Adding zero turns -0 into 0. */
PL_SPECIALIZED void normalize_sums(float *restrict sums, size_t count, float *restrict normals,
                                   uint8_t *restrict in_doubt) {
    for (size_t i = 0; i < count; i++) {
        float x = sums[4 * i];
        float y = sums[4 * i + 1];
        float z = sums[4 * i + 2];
        float square = x * x + y * y + z * z;
        in_doubt[i] = square < SHORTEST_SUM * SHORTEST_SUM;
        float lost = square < 1e-30F ? 1 : 0;
        float length = sqrtf(square + lost);
        normals[3 * i] = sums[4 * i] = x / length + 0.0F;
        normals[3 * i + 1] = sums[4 * i + 1] = y / length + lost;
        normals[3 * i + 2] = sums[4 * i + 2] = z / length + 0.0F;
        sums[4 * i + 3] = 0;
    }
}

PL_SPECIALIZED bool sum_faces(pl_window *window) {
    memset(window->sums, 0, ((size_t)window->count + PL_SPARE_SLOTS) * 4 * sizeof(float));
    for (size_t i = 0; i < window->spans.count; i++) {
        pl_window_span in = window->spans.items[i];
        pl_measure_span(window, &in);
        switch (in.span->face_size) {
        case 3: add_faces(in, 3, window->sums); break;
        case 4: add_faces(in, 4, window->sums); break;
        default: add_faces(in, in.span->face_size, window->sums); break;
        }
        if (!pl_may_go_on(window->job->load, i)) {
            return false;
        }
    }
    normalize_sums(window->sums, window->count,
                   window->job->position_normals + 3 * (size_t)window->first, window->in_doubt);
    return true;
}

PL_SPECIALIZED bool find_doubts(pl_window *window) {
    const pl_normals_job *job = window->job;
    if (job->has_groups) {
        memset(window->tallies, 0, ((size_t)window->count + PL_SPARE_SLOTS) * sizeof(uint32_t));
    }
    /* No comparison with these holds. */
    for (size_t i = 0; i < PL_SPARE_SLOTS; i++) {
        pl_float4_store(window->sums + 4 * (window->count + i), pl_float4_of(NAN));
        window->in_doubt[window->count + i] = false;
    }
    for (size_t i = 0; (job->has_groups || job->has_creases) && i < window->spans.count; i++) {
        pl_window_span in = window->spans.items[i];
        if (!in.is_cached) {
            job->has_groups ? pl_find_slots(window, &in) : pl_measure_span(window, &in);
        }
        switch (job->has_groups ? 0 : in.span->face_size) {
        case 0: check_groups(in, window); break;
        case 3: check_angles(in, 3, window); break;
        case 4: check_angles(in, 4, window); break;
        default: check_angles(in, in.span->face_size, window); break;
        }
        if (!pl_may_go_on(window->job->load, i)) {
            return false;
        }
    }
    memset(window->in_doubt + window->count, false, PL_SPARE_SLOTS);
    return true;
}

PL_FOR_AVX2 static bool average_with_avx2(pl_window *window) {
    return sum_faces(window) && find_doubts(window);
}

bool pl_average_normals(pl_window *window) {
    return PL_X86 && window->job->load->cpu != PL_CPU_SCALAR
               ? average_with_avx2(window)
               : sum_faces(window) && find_doubts(window);
}
