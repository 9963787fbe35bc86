#include "base/math/transform.h"

#include "base/compiler.h"
#include "base/math/vector.h"

#include <float.h>
#include <math.h>

void pl_compose(const plinth_transform *transform, float matrix[16]) {
    const float *q = transform->rotation;
    const double x = q[0], y = q[1], z = q[2], w = q[3];
    const double rotation[3][3] = {
        {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
        {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
        {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
    for (size_t column = 0; column < 3; column++) {
        for (size_t row = 0; row < 3; row++) {
            double scale = (double)transform->outer_scale[row] * transform->scale[column];
            matrix[4 * column + row] = (float)(rotation[column][row] * scale) + 0.0F;
        }
        matrix[4 * column + 3] = 0;
        matrix[12 + column] = transform->translation[column];
    }
    matrix[15] = 1;
}

void pl_normalize_quaternion(float quaternion[4]) {
    double squared = 0;
    for (size_t i = 0; i < 4; i++) {
        squared += (double)quaternion[i] * quaternion[i];
    }
    /* One that is as near as floats get keeps its bits. */
    for (size_t i = 0; fabs(squared - 1) > 2 * FLT_EPSILON && i < 4; i++) {
        quaternion[i] = squared > 0 ? (float)(quaternion[i] / sqrt(squared)) : (float)(i == 3);
    }
}

/* The unit vector along `wanted` that is at right angles to `first`; if there is none, any. */
static pl_vector unit_across(pl_vector first, pl_vector wanted) {
    pl_vector across = pl_minus(wanted, pl_scaled(first, pl_dot(first, wanted)));
    if (pl_length(across) <= 1e-9 * pl_length(wanted)) {
        across =
            pl_cross(first, fabs(first.x) < 0.5 ? (pl_vector){1, 0, 0} : (pl_vector){0, 0, -1});
    }
    return pl_scaled(across, 1 / pl_length(across));
}

/* Starts from the longest column, so that an axis of no length follows from the others. */
static void orthonormalize(const pl_vector columns[3], pl_vector axes[3]) {
    size_t first = pl_length(columns[1]) > pl_length(columns[0]) ? 1 : 0;
    first = pl_length(columns[2]) > pl_length(columns[first]) ? 2 : first;
    size_t second = (first + 1) % 3;
    size_t third = (first + 2) % 3;
    double length = pl_length(columns[first]);
    axes[first] = length > 0 ? pl_scaled(columns[first], 1 / length) : (pl_vector){1, 0, 0};
    axes[second] = unit_across(axes[first], pl_length(columns[second]) > 0
                                                ? columns[second]
                                                : pl_cross(columns[third], axes[first]));
    axes[third] = pl_cross(axes[first], axes[second]);
}

/* Each row is the quaternion times four times one of its parts. The largest is the most precise. */
static void find_quaternion(const pl_vector axes[3], float quaternion[4]) {
    const pl_vector x = axes[0], y = axes[1], z = axes[2];
    const double rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    size_t best = 3;
    for (size_t i = 0; i < 3; i++) {
        best = rows[i][i] > rows[best][best] ? i : best;
    }
    for (size_t i = 0; i < 4; i++) {
        quaternion[i] = (float)(rows[best][i] / (2 * sqrt(rows[best][best]))) + 0.0F;
    }
}

plinth_transform pl_decompose(const float matrix[16]) {
    pl_vector columns[3] = {pl_vector_at(matrix, 0), pl_vector_at(matrix + 4, 0),
                            pl_vector_at(matrix + 8, 0)};
    double mirror = pl_dot(columns[0], pl_cross(columns[1], columns[2])) < 0 ? -1 : 1;
    columns[0] = pl_scaled(columns[0], mirror);
    pl_vector axes[3];
    orthonormalize(columns, axes);
    plinth_transform transform = pl_identity_transform();
    find_quaternion(axes, transform.rotation);
    for (size_t axis = 0; axis < 3; axis++) {
        double scale = PL_MIN(pl_length(columns[axis]), FLT_MAX);
        transform.scale[axis] = (float)(axis == 0 ? mirror * scale : scale);
        transform.translation[axis] = matrix[12 + axis];
    }
    return transform;
}

void pl_set_node_transform(plinth_node *node, const plinth_transform *transform) {
    node->transform = *transform;
    pl_normalize_quaternion(node->transform.rotation);
    pl_compose(&node->transform, node->node_to_parent);
}

void pl_set_node_matrix(plinth_node *node, const float matrix[16]) {
    memcpy(node->node_to_parent, matrix, sizeof node->node_to_parent);
    for (size_t column = 0; column < 4; column++) {
        node->node_to_parent[4 * column + 3] = (float)(column == 3);
    }
    node->transform = pl_decompose(matrix);
}
