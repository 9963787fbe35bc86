/* A camera as matrices. shaders/bindings.glsl describes view space. */
#ifndef PLINTH_GPU_PLAN_PROJECTION_H
#define PLINTH_GPU_PLAN_PROJECTION_H

#include "camera.h"

typedef struct pl_gpu_projection {
    pl_vector eye;
    pl_vector axes[3]; /* view space's, in world space */
    double scale;      /* view units in one world unit */
    /* Depth is 1 at the near plane and 0 at the far one, which suits how floats are spaced. */
    float view_to_clip[16];
} pl_gpu_projection;

/* `bounds` hold all that may be drawn. */
pl_gpu_projection pl_gpu_project(const pl_gpu_camera *camera, const plinth_bounds *bounds,
                                 double aspect);

plinth_calibration pl_gpu_calibration_of(const pl_gpu_camera *camera, uint32_t width,
                                         uint32_t height);

pl_vector pl_gpu_point_to_view(const pl_gpu_projection *lens, pl_vector point);
pl_vector pl_gpu_direction_to_view(const pl_gpu_projection *lens, pl_vector direction);
void pl_gpu_place_in_view(const pl_gpu_projection *lens, const float mesh_to_world[16],
                          float mesh_to_view[16]);

/* False if a box lies wholly beyond a clip plane, or one side of the view. The sides lie `reach`
 * times as far out as the picture's. */
bool pl_gpu_may_show(const float view_to_clip[16], const float mesh_to_view[16],
                     const plinth_bounds *box, double reach);

#endif
