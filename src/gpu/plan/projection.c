/* The view and projection matrices, and frustum culling. */
#include "projection.h"

#include "base/math/bounds.h"

/* The nearest that the near plane comes, in view units: a centimetre in a city. */
#define LEAST_NEAR 1e-6

/* The planes come as near to the scene as they can, which spends depth where it is needed. */
static void set_perspective(pl_gpu_projection *lens, const pl_gpu_camera *from, double nearest) {
    double front = fmax(fmax(nearest / 2, from->near_plane * lens->scale), LEAST_NEAR);
    double back = fmax(from->far_plane * lens->scale, front * 1.001);
    double slope = from->far_plane > 0 ? front / (back - front) : 0;
    lens->view_to_clip[5] = (float)(1 / tan(from->fov * PL_PI / 360));
    lens->view_to_clip[10] = (float)slope;
    lens->view_to_clip[11] = -1;
    lens->view_to_clip[14] = (float)(front * (1 + slope));
}

static void set_orthographic(pl_gpu_projection *lens, const pl_gpu_camera *from, double nearest) {
    const double margin = 0.01;
    double front = nearest - margin;
    double back = 1 + margin;
    if (from->near_plane != 0 || from->far_plane != 0) {
        front = fmax(front, from->near_plane * lens->scale);
        back = from->far_plane > 0 ? fmin(back, from->far_plane * lens->scale) : back;
    }
    double depth = fmax(back - front, LEAST_NEAR);
    lens->view_to_clip[5] = (float)fmin(2 / (from->orthographic_height * lens->scale), 1e30);
    lens->view_to_clip[10] = (float)(1 / depth);
    lens->view_to_clip[14] = (float)(1 + front / depth);
    lens->view_to_clip[15] = 1;
}

pl_gpu_projection pl_gpu_project(const pl_gpu_camera *camera, const plinth_bounds *bounds,
                                 double aspect) {
    pl_gpu_projection lens = {.eye = camera->eye};
    pl_gpu_camera_axes(camera, lens.axes);
    double nearest = INFINITY;
    double farthest = 0;
    for (size_t corner = 0; corner < 8; corner++) {
        pl_vector offset = pl_minus(pl_bounds_corner(bounds, corner), lens.eye);
        nearest = fmin(nearest, -pl_dot(offset, lens.axes[2]));
        farthest = fmax(farthest, pl_length(offset));
    }
    lens.scale = farthest > 0 ? 1 / farthest : 1;
    if (camera->orthographic_height > 0) {
        set_orthographic(&lens, camera, nearest * lens.scale);
    } else {
        set_perspective(&lens, camera, nearest * lens.scale);
    }
    lens.view_to_clip[0] = (float)(lens.view_to_clip[5] / aspect);
    return lens;
}

/* View space has +Y up and +Z backward, so those two axes are negated. */
plinth_calibration pl_gpu_calibration_of(const pl_gpu_camera *camera, uint32_t width,
                                         uint32_t height) {
    bool is_flat = camera->orthographic_height > 0;
    double focal_length =
        height / (is_flat ? camera->orthographic_height : 2 * tan(camera->fov * PL_PI / 360));
    plinth_calibration made = {.world_to_camera = {[15] = 1},
                               .focal_length = {focal_length, focal_length},
                               .center = {width / 2.0, height / 2.0},
                               .width = width,
                               .height = height,
                               .is_orthographic = is_flat};
    pl_vector axes[3];
    pl_gpu_camera_axes(camera, axes);
    for (size_t row = 0; row < 3; row++) {
        pl_vector axis = pl_scaled(axes[row], row == 0 ? 1 : -1);
        made.world_to_camera[row] = axis.x;
        made.world_to_camera[4 + row] = axis.y;
        made.world_to_camera[8 + row] = axis.z;
        made.world_to_camera[12 + row] = -pl_dot(axis, camera->eye);
    }
    return made;
}

pl_vector pl_gpu_direction_to_view(const pl_gpu_projection *lens, pl_vector direction) {
    return (pl_vector){pl_dot(direction, lens->axes[0]), pl_dot(direction, lens->axes[1]),
                       pl_dot(direction, lens->axes[2])};
}

pl_vector pl_gpu_point_to_view(const pl_gpu_projection *lens, pl_vector point) {
    return pl_scaled(pl_gpu_direction_to_view(lens, pl_minus(point, lens->eye)), lens->scale);
}

void pl_gpu_place_in_view(const pl_gpu_projection *lens, const float mesh_to_world[16],
                          float mesh_to_view[16]) {
    for (size_t i = 0; i < 12; i += 4) {
        pl_vector axis = pl_gpu_direction_to_view(lens, pl_vector_at(mesh_to_world + i, 0));
        pl_store_vector(pl_scaled(axis, lens->scale), mesh_to_view + i);
        mesh_to_view[i + 3] = 0;
    }
    pl_store_vector(pl_gpu_point_to_view(lens, pl_vector_at(mesh_to_world + 12, 0)),
                    mesh_to_view + 12);
    mesh_to_view[15] = 1;
}

/* A bit for each of the view's six planes that a point lies beyond. */
static unsigned planes_passed(const float to_clip[16], pl_vector point, double reach) {
    pl_vector clip = pl_transform_point(to_clip, point);
    double w = to_clip[3] * point.x + to_clip[7] * point.y + to_clip[11] * point.z + to_clip[15];
    double side = w * reach;
    return (clip.x < -side ? 1U : 0) | (clip.x > side ? 2U : 0) | (clip.y < -side ? 4U : 0) |
           (clip.y > side ? 8U : 0) | (clip.z < 0 ? 16U : 0) | (clip.z > w ? 32U : 0);
}

bool pl_gpu_may_show(const float view_to_clip[16], const float mesh_to_view[16],
                     const plinth_bounds *box, double reach) {
    unsigned passed_by_all = ~0U;
    for (size_t corner = 0; corner < 8 && passed_by_all; corner++) {
        pl_vector point = pl_transform_point(mesh_to_view, pl_bounds_corner(box, corner));
        passed_by_all &= planes_passed(view_to_clip, point, reach);
    }
    return !passed_by_all;
}
