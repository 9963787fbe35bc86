/* A scene's vertices as they lie in a pose. */
#ifndef APP_INSPECT_POSED_H
#define APP_INSPECT_POSED_H

#include "inspect/corners.h"

/* Reads one draw's positions morphed, skinned and placed. */
typedef struct posed_reader {
    const plinth_part *part;
    attribute_reader positions, joints, weights;
    const float *joint_matrices, *morph_weights;
    float mesh_to_world[16];
} posed_reader;

posed_reader read_posed(const plinth_pose *pose, const plinth_draw *draw);
pl_vector posed_position(const posed_reader *reader, size_t vertex);

/* Of all the scene's vertices, in world space; zero if it has none. */
plinth_bounds posed_bounds(const plinth_pose *pose);

#endif
