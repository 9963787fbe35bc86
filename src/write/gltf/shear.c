/* By the singular value decomposition, any matrix is a rotation, a scale and another rotation. This
 * finds them by Jacobi's one-sided method. */
#include "write/gltf/shear.h"

#include "base/math/transform.h"
#include "base/math/vector.h"

#include <math.h>
#include <string.h>

/* Differences this small, beside the length of an axis, are a float's rounding. */
#define ROUNDING 2e-6
#define MOST_SWEEPS 16

static void turn_pair(pl_vector *a, pl_vector *b, double cosine, double sine) {
    const pl_vector first = *a;
    *a = pl_minus(pl_scaled(first, cosine), pl_scaled(*b, sine));
    *b = pl_plus(pl_scaled(first, sine), pl_scaled(*b, cosine));
}

/* One sweep: turns each pair of columns in their plane until they are at right angles, and `turned`
 * along with them. False if all already were. */
static bool square_up(pl_vector columns[3], pl_vector turned[3]) {
    bool changed = false;
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        const pl_vector a = columns[i], b = columns[j];
        if (fabs(pl_dot(a, b)) <= ROUNDING * pl_length(a) * pl_length(b)) {
            continue;
        }
        double ratio = (pl_dot(b, b) - pl_dot(a, a)) / (2 * pl_dot(a, b));
        double tangent = copysign(1, ratio) / (fabs(ratio) + hypot(1, ratio));
        double cosine = 1 / hypot(1, tangent);
        turn_pair(&columns[i], &columns[j], cosine, cosine * tangent);
        turn_pair(&turned[i], &turned[j], cosine, cosine * tangent);
        changed = true;
    }
    return changed;
}

static plinth_transform decompose(const pl_vector columns[3]) {
    float matrix[16] = {0};
    for (size_t i = 0; i < 3; i++) {
        pl_store_vector(columns[i], matrix + 4 * i);
    }
    return pl_decompose(matrix);
}

/* What rounding leaves of a column that should be zero points nowhere in particular. */
static void drop_noise(pl_vector columns[3]) {
    double longest =
        fmax(pl_length(columns[0]), fmax(pl_length(columns[1]), pl_length(columns[2])));
    for (size_t i = 0; i < 3; i++) {
        columns[i] = pl_length(columns[i]) < 1e-12 * longest ? (pl_vector){0} : columns[i];
    }
}

pl_split_matrix pl_split_off_shear(const float matrix[16]) {
    pl_split_matrix result = {.inner = pl_identity_transform()};
    pl_vector columns[3] = {pl_vector_at(matrix, 0), pl_vector_at(matrix + 4, 0),
                            pl_vector_at(matrix + 8, 0)};
    pl_vector turned[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (size_t i = 0; i < MOST_SWEEPS && square_up(columns, turned); i++) {
        result.is_sheared = true;
    }
    if (result.is_sheared) {
        drop_noise(columns);
        const plinth_transform turn = decompose(turned);
        memcpy(result.inner.rotation, turn.rotation, sizeof result.inner.rotation);
        result.inner.rotation[3] *= -1; /* undoes what the columns went through */
    }
    result.outer = decompose(columns);
    memcpy(result.outer.translation, matrix + 12, sizeof result.outer.translation);
    return result;
}

bool pl_transform_matches(const plinth_transform *transform, const float matrix[16]) {
    float composed[16];
    pl_compose(transform, composed);
    bool matches = true;
    for (size_t at = 0; at < 16; at += 4) {
        pl_vector column = pl_vector_at(composed + at, 0);
        matches &= pl_length(pl_minus(column, pl_vector_at(matrix + at, 0))) <=
                   (at < 12 ? ROUNDING * pl_length(column) : 0);
    }
    return matches;
}
