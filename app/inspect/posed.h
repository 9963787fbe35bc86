/* What a pose shows, and where its vertices then lie. A NULL pose leaves the scene at rest. */
#ifndef APP_INSPECT_POSED_H
#define APP_INSPECT_POSED_H

#include "inspect/corners.h"

/* With those that only an animation shows. */
static inline size_t count_all_draws(const plinth_scene *scene) {
    return scene->posed_draw_count > scene->draw_count ? scene->posed_draw_count
                                                       : scene->draw_count;
}

static inline bool is_shown(const plinth_scene *scene, const plinth_pose *pose, size_t draw) {
    return pose ? plinth_pose_visible(pose, scene->draws[draw]->node) : draw < scene->draw_count;
}

static inline const plinth_material *material_in_pose(const plinth_draw *draw,
                                                      const plinth_pose *pose) {
    return pose ? plinth_pose_material(pose, draw->part) : draw->material;
}

/* Whether a pose moves its vertices one by one. */
static inline bool is_deformed(const plinth_draw *draw) {
    return draw->node->skin || draw->part->morph_count > 0;
}

/* One draw's positions in world space. */
typedef struct posed_reader {
    float *deformed; /* all of them; NULL if the matrix places each as it is read */
    attribute_reader positions;
    float mesh_to_world[16];
} posed_reader;

/* False if memory ran out: the reader then works, but neither skins nor morphs. Close it either
 * way. */
bool open_posed(posed_reader *reader, const plinth_draw *draw, const plinth_pose *pose);
void close_posed(posed_reader *reader);

static inline pl_vector posed_position(const posed_reader *reader, size_t vertex) {
    return reader->deformed ? pl_vector_at(reader->deformed + 3 * vertex, 0)
                            : pl_transform_point(reader->mesh_to_world,
                                                 attribute_at(&reader->positions, vertex));
}

/* Of all the vertices that show, in world space; zero if there are none. */
plinth_bounds posed_bounds(const plinth_pose *pose);

/* A shallow copy of the pose's scene, whose lists have the draws that show and the pose's cameras,
 * lights and materials. Free it before the pose, with free(). NULL if memory ran out. */
plinth_scene *snapshot_scene(const plinth_pose *pose);

#endif
