/* A quad is cut from its first corner to its third if that leaves two halves that face the same way
 * and are of comparable size, which a few float operations show. Any other quad takes the diagonal
 * whose worse half is better. */
#include "mesh/triangulate/quads.h"

#include "base/intrinsics.h"
#include "base/math/vector.h"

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

static void cut_one_by_one(const pl_polygons *quads, size_t first, size_t end,
                           uint32_t *triangles) {
    for (size_t quad = first; quad < end; quad++) {
        const uint32_t *corners = quads->position_indices + quad * 4;
        unsigned from = halves_agree(quads->positions, corners)
                            ? 0
                            : better_diagonal(quads->positions, corners);
        write_halves(quads->vertex_indices + quad * 4, from, triangles + quad * 6);
    }
}

/* Each instruction set has a type with a float for each quad of a group, its arithmetic, and three
 * functions. */
#if PL_X86
typedef __m256 lanes;
#define LANES_OF _mm256_set1_ps
#define PLUS _mm256_add_ps
#define MINUS _mm256_sub_ps
#define TIMES _mm256_mul_ps

/* One corner of each quad, as a vector for each axis. */
PL_SPECIALIZED PL_FOR_AVX2 void load_corners(const float *positions, const uint32_t *indices,
                                             lanes axes[3]) {
    __m256 rows[4];
    PL_UNROLLED
    for (size_t i = 0; i < 4; i++) {
        rows[i] = _mm256_loadu2_m128(positions + (size_t)indices[4 * i + 16] * 3,
                                     positions + (size_t)indices[4 * i] * 3);
    }
    __m256 first_xy = _mm256_unpacklo_ps(rows[0], rows[1]);
    __m256 second_xy = _mm256_unpacklo_ps(rows[2], rows[3]);
    axes[0] = _mm256_shuffle_ps(first_xy, second_xy, _MM_SHUFFLE(1, 0, 1, 0));
    axes[1] = _mm256_shuffle_ps(first_xy, second_xy, _MM_SHUFFLE(3, 2, 3, 2));
    axes[2] = _mm256_shuffle_ps(_mm256_unpackhi_ps(rows[0], rows[1]),
                                _mm256_unpackhi_ps(rows[2], rows[3]), _MM_SHUFFLE(1, 0, 1, 0));
}

/* A bit for each lane. */
PL_SPECIALIZED PL_FOR_AVX2 unsigned lanes_above(lanes values, lanes limits) {
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(values, limits, _CMP_GT_OQ));
}

/* write_halves from the first corner, for a group. */
PL_SPECIALIZED PL_FOR_AVX2 void write_usual_halves(const uint32_t *vertices, uint32_t *triangles) {
    const __m256i first_eight = _mm256_setr_epi32(0, 1, 2, 0, 2, 3, 4, 5);
    const __m256i last_eight = _mm256_setr_epi32(2, 3, 4, 5, 6, 4, 6, 7);
    PL_UNROLLED
    for (size_t pair = 0; pair < 8; pair += 2) {
        __m256i corners = _mm256_loadu_si256((const __m256i *)(vertices + pair * 4));
        _mm256_storeu_si256((__m256i *)(triangles + pair * 6),
                            _mm256_permutevar8x32_epi32(corners, first_eight));
        _mm256_storeu_si256((__m256i *)(triangles + pair * 6 + 4),
                            _mm256_permutevar8x32_epi32(corners, last_eight));
    }
}
#elif PL_ARM
typedef float32x4_t lanes;
#define LANES_OF vdupq_n_f32
#define PLUS vaddq_f32
#define MINUS vsubq_f32
#define TIMES vmulq_f32

PL_SPECIALIZED void load_corners(const float *positions, const uint32_t *indices, lanes axes[3]) {
    lanes rows[4];
    PL_UNROLLED
    for (size_t i = 0; i < 4; i++) {
        rows[i] = vld1q_f32(positions + (size_t)indices[4 * i] * 3);
    }
    lanes even_xy = vzip1q_f32(rows[0], rows[2]);
    lanes odd_xy = vzip1q_f32(rows[1], rows[3]);
    axes[0] = vzip1q_f32(even_xy, odd_xy);
    axes[1] = vzip2q_f32(even_xy, odd_xy);
    axes[2] = vzip1q_f32(vzip2q_f32(rows[0], rows[2]), vzip2q_f32(rows[1], rows[3]));
}

PL_SPECIALIZED unsigned lanes_above(lanes values, lanes limits) {
    static const uint32_t lane_bits[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vcgtq_f32(values, limits), vld1q_u32(lane_bits)));
}

PL_SPECIALIZED void write_usual_halves(const uint32_t *vertices, uint32_t *triangles) {
    uint32x4x4_t corners = vld4q_u32(vertices);
    uint32x4_t a = corners.val[0], b = corners.val[1], c = corners.val[2], d = corners.val[3];
    uint32x4x3_t first_four = {{vzip1q_u32(a, a), vzip1q_u32(b, c), vzip1q_u32(c, d)}};
    uint32x4x3_t last_four = {{vzip2q_u32(a, a), vzip2q_u32(b, c), vzip2q_u32(c, d)}};
    vst3q_u32(triangles, first_four);
    vst3q_u32(triangles + 12, last_four);
}
#endif

#if PL_X86 || PL_ARM
#define GROUP_SIZE (sizeof(lanes) / sizeof(float))

/* halves_agree for a group, operation for operation, so that both give the same answer. Returns
 * a bit for each. */
PL_SPECIALIZED PL_FOR_AVX2 unsigned group_agrees(const float *positions, const uint32_t *indices) {
    lanes first[3];
    lanes spokes[3][3];
    load_corners(positions, indices, first);
    PL_UNROLLED
    for (size_t i = 0; i < 3; i++) {
        load_corners(positions, indices + i + 1, spokes[i]);
        for (size_t axis = 0; axis < 3; axis++) {
            spokes[i][axis] = MINUS(spokes[i][axis], first[axis]);
        }
    }
    lanes agreement = LANES_OF(0);
    lanes size = LANES_OF(0);
    PL_UNROLLED
    for (size_t axis = 0; axis < 3; axis++) {
        size_t next = (axis + 1) % 3;
        lanes u =
            MINUS(TIMES(spokes[0][axis], spokes[1][next]), TIMES(spokes[0][next], spokes[1][axis]));
        lanes v =
            MINUS(TIMES(spokes[1][axis], spokes[2][next]), TIMES(spokes[1][next], spokes[2][axis]));
        agreement = PLUS(agreement, TIMES(u, v));
        size = PLUS(size, PLUS(TIMES(u, u), TIMES(v, v)));
    }
    return lanes_above(agreement, PLUS(TIMES(LANES_OF(BALANCE), size), LANES_OF(TINY)));
}

/* Cuts all along the usual diagonal, and then redoes the exceptions. Returns how many it cut. */
PL_FOR_AVX2 static PL_NOINLINE size_t cut_in_groups(const pl_polygons *quads, uint32_t *triangles) {
    const pl_polygons own = *quads;
    size_t first = 0;
    for (; first + GROUP_SIZE <= own.face_count; first += GROUP_SIZE) {
        write_usual_halves(own.vertex_indices + first * 4, triangles + first * 6);
        unsigned others = group_agrees(own.positions, own.position_indices + first * 4) ^
                          ((1U << GROUP_SIZE) - 1);
        for (; PL_UNLIKELY(others); others &= others - 1) {
            size_t quad = first + pl_lowest_bit(others);
            write_halves(own.vertex_indices + quad * 4,
                         better_diagonal(own.positions, own.position_indices + quad * 4),
                         triangles + quad * 6);
        }
    }
    return first;
}
#endif

void pl_cut_quads(pl_cpu cpu, const pl_polygons *quads, uint32_t *triangles) {
    size_t done = 0;
#if PL_X86 || PL_ARM
    done = cpu != PL_CPU_SCALAR ? cut_in_groups(quads, triangles) : 0;
#else
    (void)cpu;
#endif
    cut_one_by_one(quads, done, quads->face_count, triangles);
}
