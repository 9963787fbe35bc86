/* Finds a draw's matrices and its front face, at rest or in a pose. */
#include "placement.h"

#include "base/compiler.h"
#include "base/math/matrix.h"

pl_gpu_placement pl_gpu_place(const float mesh_to_world[16]) {
    pl_gpu_placement placement = {.mirrored = pl_determinant(mesh_to_world) < 0};
    memcpy(placement.mesh_to_world, mesh_to_world, sizeof placement.mesh_to_world);
    pl_normal_matrix(mesh_to_world, placement.normal_to_world);
    return placement;
}

/* A draw call has one front face, so the joints vote. */
static bool most_joints_mirror(const plinth_pose *pose, const plinth_skin *skin) {
    const float *matrices = plinth_pose_joint_matrices(pose, skin);
    ptrdiff_t votes = 0;
    for (size_t i = 0; i < skin->joint_count; i++) {
        double volume = pl_determinant(matrices + 16 * i);
        votes += (volume < 0) - (volume > 0);
    }
    return votes > 0;
}

const plinth_skin *pl_gpu_place_posed(pl_gpu_posing *posing, const plinth_draw *draw,
                                      pl_gpu_placement *placement) {
    const plinth_skin *skin = draw->node->skin;
    if (!skin) {
        float matrix[16];
        plinth_pose_mesh_to_world(posing->pose, draw, matrix);
        *placement = pl_gpu_place(matrix);
        return NULL;
    }
    bool is_new = skin != posing->skin;
    if (is_new) {
        posing->skin = skin;
        posing->skin_mirrors = most_joints_mirror(posing->pose, skin);
    }
    *placement = pl_gpu_place(pl_identity);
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
