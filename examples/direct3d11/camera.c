#include "camera.h"

#include <cglm/clipspace/persp_rh_zo.h>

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

void camera_world_to_clip(camera camera, float aspect, mat4 matrix) {
    vec3 forward;
    mat4 view, projection;
    find_forward(camera, forward);
    glm_look(camera.eye, forward, GLM_YUP, view);
    glm_perspective_rh_zo(glm_rad(45), aspect, 0.01F, 100, projection);
    glm_mat4_mul(projection, view, matrix);
}
