/* A camera that flies: W, A, S and D move it, Q and E lower and raise it, and dragging turns it. */
#ifndef EXAMPLES_DIRECT3D11_CAMERA_H
#define EXAMPLES_DIRECT3D11_CAMERA_H

#include "desktop.h"

#include <cglm/cglm.h>
#include <plinth/view.h>

typedef struct camera {
    vec3 eye;
    float yaw, pitch; /* in radians, to the right and up from -z */
} camera;

void camera_fly(camera *camera, const window *window, float seconds);
void camera_aim(camera camera, plinth_view *view);

#endif
