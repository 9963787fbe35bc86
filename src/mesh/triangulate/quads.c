/* A quad is cut from its first corner to its third if that leaves two halves that face the same way
 * and are of comparable size, which a few float operations show. Any other quad takes the diagonal
 * whose worse half is better. */
#include "mesh/triangulate/quads.h"

#include "mesh/vector.h"

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define HAS_SSE2 1
#else
#define HAS_SSE2 0
#endif

/* The halves' area vectors u and v agree if u.v > BALANCE * (u.u + v.v) + TINY. The test fails if
 * anything overflows, and TINY makes it fail if too much underflows. */
#define BALANCE (1.0F / 64)
#define TINY 1e-30F

/* The area of the smaller half, as seen along the quad's normal, times a constant of the quad. */
static double worse_half(pl_vector a, pl_vector b, pl_vector c, pl_vector d) {
    pl_vector diagonal = pl_minus(c, a);
    pl_vector u = pl_cross(pl_minus(b, a), diagonal);
    pl_vector v = pl_cross(diagonal, pl_minus(d, a));
    return PL_MIN(pl_dot(u, u), pl_dot(v, v)) + pl_dot(u, v);
}

static PL_NOINLINE unsigned better_diagonal(const float *positions, const uint32_t *indices) {
    pl_vector a = pl_vector_at(positions, indices[0]);
    pl_vector b = pl_vector_at(positions, indices[1]);
    pl_vector c = pl_vector_at(positions, indices[2]);
    pl_vector d = pl_vector_at(positions, indices[3]);
    return worse_half(b, c, d, a) > worse_half(a, b, c, d);
}

static bool halves_agree(const float *positions, const uint32_t *indices) {
    const float *first = positions + (size_t)indices[0] * 3;
    float spokes[3][3];
    for (size_t i = 0; i < 3; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            spokes[i][axis] = positions[(size_t)indices[i + 1] * 3 + axis] - first[axis];
        }
    }
    float agreement = 0;
    float size = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        size_t next = (axis + 1) % 3;
        float u = spokes[0][axis] * spokes[1][next] - spokes[0][next] * spokes[1][axis];
        float v = spokes[1][axis] * spokes[2][next] - spokes[1][next] * spokes[2][axis];
        agreement += u * v;
        size += u * u + v * v;
    }
    return agreement > BALANCE * size + TINY;
}

/* `from` is the corner at which the diagonal starts: 0 or 1. */
static void write_halves(const uint32_t *vertices, unsigned from, uint32_t *triangles) {
    triangles[0] = triangles[3] = vertices[from];
    triangles[1] = vertices[from + 1];
    triangles[2] = triangles[4] = vertices[from + 2];
    triangles[5] = vertices[(from + 3) % 4];
}

#if HAS_SSE2
/* One corner of four quads, as a vector for each axis. */
static inline void load_corners(const float *positions, const uint32_t *indices, __m128 axes[3]) {
    __m128 a = _mm_loadu_ps(positions + (size_t)indices[0] * 3);
    __m128 b = _mm_loadu_ps(positions + (size_t)indices[4] * 3);
    __m128 c = _mm_loadu_ps(positions + (size_t)indices[8] * 3);
    __m128 d = _mm_loadu_ps(positions + (size_t)indices[12] * 3);
    _MM_TRANSPOSE4_PS(a, b, c, d);
    axes[0] = a;
    axes[1] = b;
    axes[2] = c;
}

static inline __m128 cross_component(const __m128 a[3], const __m128 b[3], size_t axis) {
    size_t next = (axis + 1) % 3;
    return _mm_sub_ps(_mm_mul_ps(a[axis], b[next]), _mm_mul_ps(a[next], b[axis]));
}

/* halves_agree for four quads, operation for operation, so that both give the same answer. */
static bool four_agree(const float *positions, const uint32_t *indices) {
    __m128 first[3];
    __m128 spokes[3][3];
    load_corners(positions, indices, first);
    for (size_t i = 0; i < 3; i++) {
        load_corners(positions, indices + i + 1, spokes[i]);
        for (size_t axis = 0; axis < 3; axis++) {
            spokes[i][axis] = _mm_sub_ps(spokes[i][axis], first[axis]);
        }
    }
    __m128 agreement = _mm_setzero_ps();
    __m128 size = _mm_setzero_ps();
    for (size_t axis = 0; axis < 3; axis++) {
        __m128 u = cross_component(spokes[0], spokes[1], axis);
        __m128 v = cross_component(spokes[1], spokes[2], axis);
        agreement = _mm_add_ps(agreement, _mm_mul_ps(u, v));
        size = _mm_add_ps(size, _mm_add_ps(_mm_mul_ps(u, u), _mm_mul_ps(v, v)));
    }
    __m128 needed = _mm_add_ps(_mm_mul_ps(_mm_set1_ps(BALANCE), size), _mm_set1_ps(TINY));
    return _mm_movemask_ps(_mm_cmpgt_ps(agreement, needed)) == 0xF;
}

/* Cuts four quads if all of them take the usual diagonal. */
static bool cut_four(const float *positions, const uint32_t *indices, const uint32_t *vertices,
                     uint32_t *triangles) {
    if (!four_agree(positions, indices)) {
        return false;
    }
    for (size_t quad = 0; quad < 4; quad++) {
        __m128i corners = _mm_loadu_si128((const __m128i *)(vertices + quad * 4));
        _mm_storeu_si128((__m128i *)(triangles + quad * 6),
                         _mm_shuffle_epi32(corners, _MM_SHUFFLE(0, 2, 1, 0)));
        memcpy(triangles + quad * 6 + 4, vertices + quad * 4 + 2, 2 * sizeof *triangles);
    }
    return true;
}
#endif

void pl_cut_quads(const pl_polygons *quads, uint32_t *triangles) {
    const float *positions = quads->positions;
    const uint32_t *indices = quads->position_indices;
    const uint32_t *vertices = quads->vertex_indices;
    size_t count = quads->face_count;
    for (size_t first = 0; first < count; first += 4) {
#if HAS_SSE2
        if (first + 4 <= count &&
            cut_four(positions, indices + first * 4, vertices + first * 4, triangles + first * 6)) {
            continue;
        }
#endif
        for (size_t quad = first; quad < PL_MIN(first + 4, count); quad++) {
            const uint32_t *corners = indices + quad * 4;
            unsigned from =
                halves_agree(positions, corners) ? 0 : better_diagonal(positions, corners);
            write_halves(vertices + quad * 4, from, triangles + quad * 6);
        }
    }
}
