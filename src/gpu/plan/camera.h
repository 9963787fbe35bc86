/* Where a view's camera stands. Sums are in double, so a scene of any size works. */
#ifndef PLINTH_GPU_PLAN_CAMERA_H
#define PLINTH_GPU_PLAN_CAMERA_H

#include "base/math/vector.h"

#include <plinth/view.h>

/* As the fields of plinth_view, with none left open. */
typedef struct pl_gpu_camera {
    pl_vector eye, target, up;
    double fov, orthographic_height, near_plane, far_plane;
    bool is_left_handed;
} pl_gpu_camera;

/* Before the view's turn. Unless it says otherwise, all of `bounds` shows, and with `all_around` it
 * does so at any turn. `scene` may be NULL. */
pl_gpu_camera pl_gpu_find_camera(const plinth_scene *scene, const plinth_view *view,
                                 const plinth_bounds *bounds, double aspect, bool all_around);

void pl_gpu_turn_camera(pl_gpu_camera *camera, double degrees);

/* To the right, up and toward the eye, in world space. */
void pl_gpu_camera_axes(const pl_gpu_camera *camera, pl_vector axes[3]);

/* ---- Fitting points into the picture ----------------------------------------------------------
 */

/* Each side of the view is a plane. Slid inward until they touch the points, two opposite planes
 * meet where the camera should stand. */
typedef struct pl_gpu_fit {
    pl_vector pivot, axes[3];
    double slopes[2];
    pl_vector normals[5]; /* of the right, left, top and bottom sides, and of the picture */
    double extents[5];    /* how far the points reach along each, from the pivot */
    bool all_around;
} pl_gpu_fit;

/* For a camera that will keep its direction. The points are to fill this share of the picture. */
pl_gpu_fit pl_gpu_begin_fit(const pl_gpu_camera *camera, double aspect, double fill,
                            bool all_around);
void pl_gpu_fit_point(pl_gpu_fit *fit, pl_vector point);

/* Moves the camera until the points are centred too. With none it stays. */
void pl_gpu_close_in(const pl_gpu_fit *fit, pl_gpu_camera *camera);

#endif
