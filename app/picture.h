/* What the picture options of `render` and `view` mean for a scene. None of this needs OpenGL. */
#ifndef APP_PICTURE_H
#define APP_PICTURE_H

#include "options.h"

enum {
    SHADING_COUNT = PLINTH_SHADING_WIREFRAME + 1
};

/* As --shading spells it. */
const char *shading_name(plinth_shading mode);

/* Its own name, or else its node's. */
const char *camera_name(const plinth_camera *own);

/* Reports options that contradict each other, as a usage error. */
bool check_picture_options(const settings *chosen, const char *command_name);

/* chosen->view, with its camera looked up and its eye and target in the scene's world space. False
 * if the scene lacks the camera, which is reported with those that it has. */
bool view_for_scene(const plinth_scene *scene, const settings *chosen, plinth_view *view);

#endif
