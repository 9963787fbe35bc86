/* What a pose shows, and where its vertices then lie. A NULL pose leaves the scene at rest. */
#ifndef APP_INSPECT_POSED_H
#define APP_INSPECT_POSED_H

#include "inspect/corners.h"
#include "scene/shown.h"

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
