/* Builds, multiplies and inverts affine matrices, a column at a time. */
#include "base/math/affine.h"

#include "base/math/numbers.h"

pl_affine pl_affine_from_rows(const double rows[12]) {
    return (pl_affine){{rows[0], rows[4], rows[8]},
                       {rows[1], rows[5], rows[9]},
                       {rows[2], rows[6], rows[10]},
                       {rows[3], rows[7], rows[11]}};
}

/* The part along the axis stays, and the rest goes round. */
static pl_vector turn(pl_vector vector, pl_vector axis, pl_angle angle) {
    pl_vector along = pl_scaled(axis, pl_dot(axis, vector));
    return pl_plus(along, pl_plus(pl_scaled(pl_minus(vector, along), angle.cosine),
                                  pl_scaled(pl_cross(axis, vector), angle.sine)));
}

pl_affine pl_affine_rotation(pl_vector axis, double degrees) {
    pl_affine still = pl_affine_identity();
    pl_angle angle = pl_angle_of(pl_length(axis) > 0 ? degrees : 0);
    axis = pl_unit_or(axis, still.x);
    return (pl_affine){turn(still.x, axis, angle), turn(still.y, axis, angle),
                       turn(still.z, axis, angle), still.translation};
}

static pl_vector direction_by(const pl_affine *matrix, pl_vector vector) {
    return pl_plus(pl_plus(pl_scaled(matrix->x, vector.x), pl_scaled(matrix->y, vector.y)),
                   pl_scaled(matrix->z, vector.z));
}

pl_vector pl_affine_point(const pl_affine *matrix, pl_vector point) {
    return pl_plus(direction_by(matrix, point), matrix->translation);
}

pl_affine pl_affine_product(const pl_affine *first, const pl_affine *second) {
    return (pl_affine){direction_by(first, second->x), direction_by(first, second->y),
                       direction_by(first, second->z), pl_affine_point(first, second->translation)};
}

bool pl_affine_invert(const pl_affine *matrix, pl_affine *inverse) {
    double determinant = pl_dot(matrix->x, pl_cross(matrix->y, matrix->z));
    if (!isnormal(determinant)) {
        return false;
    }
    pl_vector a = pl_scaled(pl_cross(matrix->y, matrix->z), 1 / determinant);
    pl_vector b = pl_scaled(pl_cross(matrix->z, matrix->x), 1 / determinant);
    pl_vector c = pl_scaled(pl_cross(matrix->x, matrix->y), 1 / determinant);
    pl_affine result = {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {0, 0, 0}};
    result.translation = pl_scaled(direction_by(&result, matrix->translation), -1);
    *inverse = result;
    return true;
}

void pl_affine_store(const pl_affine *matrix, float out[16]) {
    const pl_vector columns[4] = {matrix->x, matrix->y, matrix->z, matrix->translation};
    for (size_t i = 0; i < 4; i++) {
        out[4 * i] = pl_tidy_float(columns[i].x);
        out[4 * i + 1] = pl_tidy_float(columns[i].y);
        out[4 * i + 2] = pl_tidy_float(columns[i].z);
        out[4 * i + 3] = (float)(i == 3);
    }
}
