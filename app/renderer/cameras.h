/* A scene's own cameras. None of this needs OpenGL. */
#ifndef APP_RENDERER_CAMERAS_H
#define APP_RENDERER_CAMERAS_H

#include "renderer/view.h"

/* Its own name, or else its node's. */
const char *camera_name(const plinth_camera *own);

/* By its name, its node's name or its number from 0, in that order. NULL if there is none. */
const plinth_camera *find_camera(const plinth_scene *scene, const char *name);

/* True for NULL, "default" and what find_camera finds. Otherwise reports what `file` does have. */
bool check_camera_name(const plinth_scene *scene, const char *name, const char *file);

/* Its target is about as far away as the middle of `bounds`, which suits orbiting. */
camera look_through(const plinth_camera *source, const plinth_pose *pose,
                    const plinth_bounds *bounds);

#endif
