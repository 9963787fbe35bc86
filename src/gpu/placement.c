#include "placement.h"

#include <math.h>
#include <string.h>

/* Of an affine matrix. */
static double determinant(const float matrix[16]) {
    const float *x = matrix, *y = matrix + 4, *z = matrix + 8;
    return x[0] * ((double)y[1] * z[2] - (double)y[2] * z[1]) +
           x[1] * ((double)y[2] * z[0] - (double)y[0] * z[2]) +
           x[2] * ((double)y[0] * z[1] - (double)y[1] * z[0]);
}

/* The cofactors are the inverse transpose times the determinant, and exist even for a matrix that
 * flattens. They are scaled to about 1, so that a shader can normalise at any scale. */
pl_gpu_placement pl_gpu_place(const float mesh_to_world[16]) {
    const float *matrix = mesh_to_world;
    double cofactors[9], largest = 0;
    for (size_t column = 0; column < 3; column++) {
        const float *a = matrix + (column + 1) % 3 * 4, *b = matrix + (column + 2) % 3 * 4;
        for (size_t row = 0; row < 3; row++) {
            size_t next = (row + 1) % 3, last = (row + 2) % 3;
            double cofactor = (double)a[next] * b[last] - (double)a[last] * b[next];
            cofactors[column * 3 + row] = cofactor;
            largest = fmax(largest, fabs(cofactor));
        }
    }
    pl_gpu_placement placement = {.mirrored = determinant(matrix) < 0};
    memcpy(placement.mesh_to_world, matrix, sizeof placement.mesh_to_world);
    double scale = largest > 0 ? (placement.mirrored ? -1 : 1) / largest : 0;
    for (size_t i = 0; i < 9; i++) {
        placement.normal_to_world[i] = (float)(cofactors[i] * scale);
    }
    return placement;
}

/* A draw call has one front face, so the joints vote. */
static bool most_joints_mirror(const plinth_pose *pose, const plinth_skin *skin) {
    const float *matrices = plinth_pose_joint_matrices(pose, skin);
    ptrdiff_t votes = 0;
    for (size_t i = 0; i < skin->joint_count; i++) {
        double volume = determinant(matrices + 16 * i);
        votes += (volume < 0) - (volume > 0);
    }
    return votes > 0;
}

const plinth_skin *pl_gpu_place_posed(pl_gpu_posing *posing, const plinth_draw *draw,
                                      pl_gpu_placement *placement) {
    float matrix[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    const plinth_skin *skin = draw->node->skin;
    if (!skin) {
        plinth_pose_mesh_to_world(posing->pose, draw, matrix);
        *placement = pl_gpu_place(matrix);
        return NULL;
    }
    bool is_new = skin != posing->skin;
    if (is_new) {
        posing->skin = skin;
        posing->skin_mirrors = most_joints_mirror(posing->pose, skin);
    }
    *placement = pl_gpu_place(matrix);
    placement->mirrored = posing->skin_mirrors;
    return is_new ? skin : NULL;
}

uint32_t pl_gpu_count_influences(const plinth_buffers *buffers) {
    const plinth_attribute *joints = plinth_find_attribute(buffers, PLINTH_JOINTS, 0);
    const plinth_attribute *weights = plinth_find_attribute(buffers, PLINTH_WEIGHTS, 0);
    if (!joints || !weights) {
        return 1;
    }
    return (joints->component_count < weights->component_count ? joints : weights)->component_count;
}
