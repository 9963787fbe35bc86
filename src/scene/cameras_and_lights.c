/* Makes the records of cameras and lights, and places them in the world. */
#include "scene/cameras_and_lights.h"

#include "base/math/matrix.h"

#include <float.h>

#define QUARTER_OF_PI 0.78539816F

plinth_camera *pl_add_camera(pl_builder *builder, plinth_node *node, pl_span name) {
    plinth_camera *camera = pl_record(builder->load, 1, sizeof *camera);
    if (!camera || !PL_APPEND(builder->load, &builder->cameras, camera)) {
        return NULL;
    }
    *camera = (plinth_camera){.index = builder->cameras.count - 1,
                              .name = pl_scene_string(builder->load, name),
                              .node = node,
                              .fov = QUARTER_OF_PI,
                              .near_plane = 0.1F,
                              .node_direction = {0, 0, -1},
                              .node_up = {0, 1, 0}};
    node->camera = camera;
    return camera->name ? camera : NULL;
}

plinth_light *pl_add_light(pl_builder *builder, plinth_node *node, pl_span name) {
    plinth_light *light = pl_record(builder->load, 1, sizeof *light);
    if (!light || !PL_APPEND(builder->load, &builder->lights, light)) {
        return NULL;
    }
    *light = (plinth_light){.index = builder->lights.count - 1,
                            .name = pl_scene_string(builder->load, name),
                            .node = node,
                            .color = {1, 1, 1},
                            .intensity = 1,
                            .attenuation = {0, 0, 1},
                            .outer_cone = QUARTER_OF_PI,
                            .node_direction = {0, 0, -1}};
    node->light = light;
    return light->name ? light : NULL;
}

static void place_direction(const float node_to_world[16], const float local[3], float world[3]) {
    memcpy(world, local, 3 * sizeof(float));
    pl_turn_direction(node_to_world, world);
}

void pl_place_camera(plinth_camera *camera, const float node_to_world[16]) {
    memcpy(camera->position, node_to_world + 12, sizeof camera->position);
    place_direction(node_to_world, camera->node_direction, camera->direction);
    place_direction(node_to_world, camera->node_up, camera->up);
}

void pl_place_light(plinth_light *light, const float node_to_world[16]) {
    memcpy(light->position, node_to_world + 12, sizeof light->position);
    place_direction(node_to_world, light->node_direction, light->direction);
}

bool pl_publish_cameras_and_lights(pl_builder *builder, plinth_scene *scene) {
    for (size_t i = 0; i < builder->cameras.count; i++) {
        plinth_camera *camera = builder->cameras.items[i];
        camera->width = PL_MIN(camera->height * camera->aspect, FLT_MAX);
        pl_place_camera(camera, camera->node->node_to_world);
    }
    for (size_t i = 0; i < builder->lights.count; i++) {
        pl_place_light(builder->lights.items[i], builder->lights.items[i]->node->node_to_world);
    }
    scene->cameras = PL_PUBLISH(builder->load, &builder->cameras);
    scene->camera_count = builder->cameras.count;
    scene->lights = PL_PUBLISH(builder->load, &builder->lights);
    scene->light_count = builder->lights.count;
    return scene->cameras && scene->lights;
}
