/* A scene at the moment that the user asks for, and its vertices as they then lie. */
#ifndef APP_INSPECT_POSED_H
#define APP_INSPECT_POSED_H

#include "inspect/corners.h"
#include "options.h"

static inline bool asks_for_moment(const settings *chosen) {
    return chosen->animation || chosen->has_time;
}

/* The one that --animation names, or else the first; NULL if the scene has none. False if a moment
 * is asked for and there is no such animation, which is reported under chosen->file. */
bool find_animation(const plinth_scene *scene, const settings *chosen,
                    const plinth_animation **animation);

/* At rest if no moment is asked for. NULL after a failure, which is reported. */
plinth_pose *pose_for_moment(const plinth_scene *scene, const settings *chosen);

/* Reads one draw's positions morphed, skinned and placed. */
typedef struct posed_reader {
    const plinth_part *part;
    attribute_reader positions, joints, weights;
    const float *joint_matrices, *morph_weights;
    float mesh_to_world[16];
} posed_reader;

posed_reader read_posed(const plinth_pose *pose, const plinth_draw *draw);
vector posed_position(const posed_reader *reader, size_t vertex);

/* Of all the scene's vertices, in world space; zero if it has none. */
plinth_bounds posed_bounds(const plinth_pose *pose);

#endif
