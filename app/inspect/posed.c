/* Reads a scene through a pose, on the CPU. */
#include "inspect/posed.h"

#include "base/math/bounds.h"

#include <stdlib.h>

bool open_posed(pl_positions *reader, const plinth_draw *draw, const plinth_pose *pose) {
    bool needs_room = pl_is_deformed(draw);
    float *room = needs_room ? calloc((size_t)draw->vertex_count + 1, 3 * sizeof(float)) : NULL;
    *reader = pl_open_positions(draw, pose, room);
    return room || !needs_room;
}

void close_posed(pl_positions *reader) {
    free((void *)reader->deformed);
    reader->deformed = NULL;
}

plinth_bounds posed_bounds(const plinth_pose *pose) {
    const plinth_scene *scene = plinth_pose_scene(pose);
    plinth_bounds box = pl_empty_bounds();
    for (size_t i = 0; i < pl_count_all_draws(scene); i++) {
        if (!pl_is_shown(scene, pose, i)) {
            continue;
        }
        pl_positions reader;
        open_posed(&reader, scene->draws[i], pose);
        for (size_t vertex = 0; vertex < scene->draws[i]->vertex_count; vertex++) {
            float point[3];
            pl_store_vector(pl_position_at(&reader, vertex), point);
            pl_include_point(&box, point);
        }
        close_posed(&reader);
    }
    return pl_holds_any(&box) ? box : (plinth_bounds){0};
}

plinth_scene *snapshot_scene(const plinth_pose *pose) {
    const plinth_scene *scene = plinth_pose_scene(pose);
    size_t pointer_count = pl_count_all_draws(scene) + scene->camera_count + scene->light_count +
                           scene->material_count;
    plinth_scene *copy = malloc(sizeof *copy + pointer_count * sizeof(void *));
    if (!copy) {
        return NULL;
    }
    const plinth_draw **draws = (const plinth_draw **)(copy + 1);
    const plinth_camera **cameras = (const plinth_camera **)(draws + pl_count_all_draws(scene));
    const plinth_light **lights = (const plinth_light **)(cameras + scene->camera_count);
    const plinth_material **materials = (const plinth_material **)(lights + scene->light_count);
    for (size_t i = 0; i < scene->camera_count; i++) {
        cameras[i] = plinth_pose_camera(pose, scene->cameras[i]);
    }
    for (size_t i = 0; i < scene->light_count; i++) {
        lights[i] = plinth_pose_light(pose, scene->lights[i]);
    }
    for (size_t i = 0; i < scene->material_count; i++) {
        materials[i] = scene->materials[i];
    }
    size_t shown = 0;
    for (size_t i = 0; i < pl_count_all_draws(scene); i++) {
        const plinth_material *material = pl_material_in_pose(scene->draws[i], pose);
        materials[material->index] = material;
        draws[shown] = scene->draws[i];
        shown += pl_is_shown(scene, pose, i);
    }
    *copy = *scene;
    copy->draws = draws;
    copy->draw_count = copy->posed_draw_count = shown;
    copy->cameras = cameras;
    copy->lights = lights;
    copy->materials = materials;
    return copy;
}
