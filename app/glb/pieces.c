#include "glb/pieces.h"

#include "inspect/corners.h"

#include <math.h>

/* Differences this small, beside the length of an axis, are a float's rounding. */
#define ROUNDING 2e-6

const trs identity_trs = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

bool floats_equal(const float *first, const float *second, size_t count) {
    size_t i = 0;
    while (i < count && first[i] == second[i]) {
        i++;
    }
    return i == count;
}

static pl_vector blend(double share_of_a, pl_vector a, double share_of_b, pl_vector b) {
    return (pl_vector){share_of_a * a.x + share_of_b * b.x, share_of_a * a.y + share_of_b * b.y,
                       share_of_a * a.z + share_of_b * b.z};
}

static pl_vector cross(pl_vector a, pl_vector b) {
    return face_normal((pl_vector){0, 0, 0}, a, b);
}

static double length(pl_vector v) {
    return sqrt(pl_dot(v, v));
}

static pl_vector unit_or(pl_vector v, pl_vector fallback) {
    return length(v) > 0 ? blend(1 / length(v), v, 0, v) : fallback;
}

/* The unit vector at right angles to the unit `axis` that lies nearest to `wanted`. */
static pl_vector perpendicular(pl_vector axis, pl_vector wanted) {
    pl_vector side = cross(axis, wanted);
    if (length(side) <= ROUNDING * length(wanted)) {
        side = cross(axis, fabs(axis.y) < 0.5 ? (pl_vector){0, 1, 0} : (pl_vector){0, 0, 1});
    }
    return unit_or(cross(side, axis), axis);
}

/* Each row is the quaternion times one of its own components. The largest loses least. */
static void to_quaternion(const pl_vector axes[3], float rotation[4]) {
    const pl_vector x = axes[0];
    const pl_vector y = axes[1];
    const pl_vector z = axes[2];
    const double rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    size_t best = 3;
    for (size_t i = 0; i < 3; i++) {
        best = rows[i][i] > rows[best][best] ? i : best;
    }
    for (size_t i = 0; i < 4; i++) {
        rotation[i] = (float)(rows[best][i] / (2 * sqrt(rows[best][best])));
    }
}

/* One sweep of Jacobi's singular value decomposition: turns each pair of columns in their plane
 * until they are at right angles, and `turned` along with them. False if all already were. */
static bool square_up(pl_vector columns[3], pl_vector turned[3]) {
    bool changed = false;
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        const pl_vector a = columns[i];
        const pl_vector b = columns[j];
        if (fabs(pl_dot(a, b)) <= ROUNDING * length(a) * length(b)) {
            continue;
        }
        double ratio = (pl_dot(b, b) - pl_dot(a, a)) / (2 * pl_dot(a, b));
        double tangent = copysign(1, ratio) / (fabs(ratio) + hypot(1, ratio));
        double cosine = 1 / hypot(1, tangent);
        double sine = cosine * tangent;
        columns[i] = blend(cosine, a, -sine, b);
        columns[j] = blend(sine, a, cosine, b);
        const pl_vector first = turned[i];
        turned[i] = blend(cosine, first, -sine, turned[j]);
        turned[j] = blend(sine, first, cosine, turned[j]);
        changed = true;
    }
    return changed;
}

/* The columns are at right angles, but any may be zero. The shortest takes a mirror's sign. */
static void split_columns(const pl_vector columns[3], trs *result) {
    size_t first = 0;
    for (size_t i = 1; i < 3; i++) {
        first = length(columns[i]) > length(columns[first]) ? i : first;
    }
    size_t next = (first + 1) % 3;
    size_t last = (first + 2) % 3;
    size_t second = length(columns[last]) > length(columns[next]) ? last : next;
    size_t third = next + last - second;
    pl_vector axes[3];
    axes[first] = unit_or(columns[first], (pl_vector){1, 0, 0});
    axes[second] = perpendicular(axes[first], columns[second]);
    axes[third] = cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
    to_quaternion(axes, result->rotation);
    for (size_t i = 0; i < 3; i++) {
        result->scale[i] = (float)pl_dot(axes[i], columns[i]);
    }
}

static pl_vector vector_at(const float values[3]) {
    return (pl_vector){values[0], values[1], values[2]};
}

matrix_pieces split_matrix(const float matrix[16]) {
    enum {
        MOST_SWEEPS = 16
    };
    matrix_pieces result = {.outer = identity_trs, .inner = identity_trs};
    pl_vector columns[3] = {vector_at(matrix), vector_at(matrix + 4), vector_at(matrix + 8)};
    pl_vector turned[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (size_t i = 0; i < MOST_SWEEPS && square_up(columns, turned); i++) {
        result.is_sheared = true;
    }
    split_columns(columns, &result.outer);
    memcpy(result.outer.translation, matrix + 12, sizeof result.outer.translation);
    if (result.is_sheared) {
        to_quaternion(turned, result.inner.rotation);
        result.inner.rotation[3] *= -1; /* undoes what the columns went through */
    }
    return result;
}

bool trs_matches(const trs *pieces, const float matrix[16]) {
    static const pl_vector axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    pl_vector pivot = vector_at(pieces->rotation);
    bool matches = floats_equal(pieces->translation, matrix + 12, 3);
    for (size_t i = 0; i < 3; i++) {
        pl_vector sideways = cross(pivot, axes[i]);
        pl_vector change = blend(pieces->rotation[3], sideways, 1, cross(pivot, sideways));
        pl_vector column = blend(pieces->scale[i], axes[i], 2.0 * pieces->scale[i], change);
        matches &= length(pl_minus(vector_at(matrix + 4 * i), column)) <= ROUNDING * length(column);
    }
    return matches;
}

trs aim(const float direction[3], const float up[3]) {
    pl_vector axes[3];
    axes[2] =
        unit_or((pl_vector){-direction[0], -direction[1], -direction[2]}, (pl_vector){0, 0, 1});
    axes[1] = perpendicular(axes[2], vector_at(up));
    axes[0] = cross(axes[1], axes[2]);
    trs result = identity_trs;
    to_quaternion(axes, result.rotation);
    return result;
}
