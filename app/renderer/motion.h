/* Where a pose puts a scene's draws. None of this needs OpenGL. Throughout the
 * renderer, a scene that can't move has a NULL pose, and so pays for none. */
#ifndef APP_RENDERER_MOTION_H
#define APP_RENDERER_MOTION_H

#include "inspect/posed.h"

/* For a skinned draw it is the identity, since its joints take it to world space. */
void place_draw(const plinth_draw *draw, const plinth_pose *pose, float mesh_to_world[16]);

/* Of all the vertices, each of which is visited unless `pose` is NULL. */
plinth_bounds bounds_in_pose(const plinth_scene *scene, const plinth_pose *pose);

#endif
