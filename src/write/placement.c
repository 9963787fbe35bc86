/* From directions and uv matrices to rotations, scales and offsets. */
#include "write/placement.h"

#include "base/math/matrix.h"
#include "base/math/transform.h"
#include "base/math/vector.h"
#include "scene/material_forms.h"

plinth_transform pl_aim(const float direction[3], const float up[3]) {
    pl_vector back = pl_unit_or(pl_scaled(pl_vector_at(direction, 0), -1), (pl_vector){0, 0, 1});
    pl_vector right = pl_unit_or(pl_cross(pl_vector_at(up, 0), back), (pl_vector){0, 0, 0});
    float matrix[16] = {0};
    pl_store_vector(right, matrix);
    pl_store_vector(pl_cross(back, right), matrix + 4);
    pl_store_vector(back, matrix + 8);
    plinth_transform turn = pl_decompose(matrix);
    turn.scale[0] = turn.scale[1] = turn.scale[2] = 1;
    return turn;
}

/* Sets scale, rotation and offset from the matrix, unless those that it has give that already. The
 * matrix's first two columns are scale[0] * (cos, -sin) and scale[1] * (sin, cos). */
plinth_texture pl_with_uv_placement(const plinth_texture *given) {
    const float *matrix = given->uv_transform;
    plinth_texture use = *given;
    pl_compose_uv_transform(&use);
    if (pl_floats_equal(use.uv_transform, matrix, 9)) {
        return use;
    }
    bool turns = matrix[1] != 0 || matrix[3] != 0;
    use.rotation = turns ? atan2f(-matrix[1], matrix[0]) : 0;
    use.scale[0] = turns ? hypotf(matrix[0], matrix[1]) : matrix[0];
    use.scale[1] = matrix[3] * sinf(use.rotation) + matrix[4] * cosf(use.rotation);
    memcpy(use.offset, matrix + 6, sizeof use.offset);
    return use;
}
