#include "renderer/motion.h"

#include "inspect/posed.h"

#include <math.h>
#include <string.h>

bool can_move(const plinth_scene *scene) {
    for (size_t i = 0; i < scene->mesh_count; i++) {
        if (scene->meshes[i]->morph_count > 0) {
            return true;
        }
    }
    return scene->animation_count > 0 || scene->skin_count > 0;
}

void place_draw(const plinth_draw *draw, const plinth_pose *pose, float mesh_to_world[16]) {
    static const float identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    if (pose && !draw->node->skin) {
        plinth_pose_mesh_to_world(pose, draw, mesh_to_world);
    } else {
        memcpy(mesh_to_world, pose ? identity : draw->mesh_to_world, sizeof identity);
    }
}

plinth_bounds bounds_in_pose(const plinth_scene *scene, const plinth_pose *pose) {
    return pose ? posed_bounds(pose) : scene->bounds;
}

/* A node that is scaled to nothing leaves `in_world` as it is. */
static void turn(const float node_to_world[16], const float in_node[3], float in_world[3]) {
    double turned[3] = {0};
    for (size_t i = 0; i < 9; i++) {
        turned[i % 3] += (double)node_to_world[i / 3 * 4 + i % 3] * in_node[i / 3];
    }
    double length = hypot(hypot(turned[0], turned[1]), turned[2]);
    for (size_t i = 0; i < 3 && isnormal(length); i++) {
        in_world[i] = (float)(turned[i] / length);
    }
}

bearing camera_bearing(const plinth_camera *own, const plinth_pose *pose) {
    bearing placed;
    memcpy(placed.position, own->position, sizeof placed.position);
    memcpy(placed.direction, own->direction, sizeof placed.direction);
    memcpy(placed.up, own->up, sizeof placed.up);
    if (pose) {
        const float *node_to_world = plinth_pose_node_to_world(pose, own->node);
        memcpy(placed.position, node_to_world + 12, sizeof placed.position);
        turn(node_to_world, own->node_direction, placed.direction);
        turn(node_to_world, own->node_up, placed.up);
    }
    return placed;
}

bearing light_bearing(const plinth_light *light, const plinth_pose *pose) {
    bearing placed = {0};
    memcpy(placed.position, light->position, sizeof placed.position);
    memcpy(placed.direction, light->direction, sizeof placed.direction);
    if (pose) {
        const float *node_to_world = plinth_pose_node_to_world(pose, light->node);
        memcpy(placed.position, node_to_world + 12, sizeof placed.position);
        turn(node_to_world, light->node_direction, placed.direction);
    }
    return placed;
}
