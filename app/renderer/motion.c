/* Places draws with or without a pose. */
#include "renderer/motion.h"

#include "base/math/matrix.h"

#include <string.h>

void place_draw(const plinth_draw *draw, const plinth_pose *pose, float mesh_to_world[16]) {
    if (pose && !draw->node->skin) {
        plinth_pose_mesh_to_world(pose, draw, mesh_to_world);
    } else {
        memcpy(mesh_to_world, pose ? pl_identity : draw->mesh_to_world, sizeof pl_identity);
    }
}

plinth_bounds bounds_in_pose(const plinth_scene *scene, const plinth_pose *pose) {
    return pose ? posed_bounds(pose) : scene->bounds;
}
