/* Moves the camera by the keys and the mouse. */
#include "camera.h"

static const float radians_per_pixel = 0.003F;
static const float steepest_pitch = 1.55F;

static void find_forward(camera camera, vec3 forward) {
    forward[0] = sinf(camera.yaw) * cosf(camera.pitch);
    forward[1] = sinf(camera.pitch);
    forward[2] = -cosf(camera.yaw) * cosf(camera.pitch);
}

static float axis(const window *window, int more, int less) {
    return (float)(window->pressed[more] - window->pressed[less]);
}

void camera_fly(camera *camera, const window *window, float seconds) {
    camera->yaw += radians_per_pixel * (float)window->dragged.x;
    camera->pitch -= radians_per_pixel * (float)window->dragged.y;
    camera->pitch = glm_clamp(camera->pitch, -steepest_pitch, steepest_pitch);

    vec3 forward, right = {cosf(camera->yaw), 0, sinf(camera->yaw)};
    find_forward(*camera, forward);
    /* The model's length in a second; but no leap after a pause. */
    float step = fminf(seconds, 0.1F);
    glm_vec3_muladds(forward, step * axis(window, 'W', 'S'), camera->eye);
    glm_vec3_muladds(right, step * axis(window, 'D', 'A'), camera->eye);
    camera->eye[1] += step * axis(window, 'E', 'Q');
}

void camera_aim(camera camera, plinth_view *view) {
    vec3 forward;
    find_forward(camera, forward);
    glm_vec3_copy(camera.eye, view->eye);
    glm_vec3_add(camera.eye, forward, view->target);
    view->has_eye = view->has_target = true;
    view->fov = 45;
}
