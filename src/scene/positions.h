/* Reads where a pose puts one draw's vertices, in world space. */
#ifndef PL_SCENE_POSITIONS_H
#define PL_SCENE_POSITIONS_H

#include "base/math/vector.h"
#include "scene/corners.h"
#include "scene/shown.h"

typedef struct pl_positions {
    const float *deformed; /* all of them; NULL if the matrix places each as it is read */
    pl_attribute_reader stored;
    float mesh_to_world[16];
} pl_positions;

/* A NULL pose is the rest pose. A draw is skinned and morphed only into `room`, which has three
 * floats for each of its vertices. A rigid one leaves that alone. */
static inline pl_positions pl_open_positions(const plinth_draw *draw, const plinth_pose *pose,
                                             float *room) {
    pl_positions reader = {NULL, pl_open_attribute(draw->part, PLINTH_POSITION), {0}};
    if (room && pl_is_deformed(draw)) {
        reader.deformed = room;
        plinth_deform(draw, pose, PLINTH_POSITION, 0, 3, room);
    } else if (pose) {
        plinth_pose_mesh_to_world(pose, draw, reader.mesh_to_world);
    } else {
        memcpy(reader.mesh_to_world, draw->mesh_to_world, sizeof reader.mesh_to_world);
    }
    return reader;
}

static inline pl_vector pl_position_at(const pl_positions *reader, size_t vertex) {
    return reader->deformed ? pl_vector_at(reader->deformed + 3 * vertex, 0)
                            : pl_transform_point(reader->mesh_to_world,
                                                 pl_attribute_at(&reader->stored, vertex));
}

#endif
