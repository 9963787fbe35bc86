/* The view and projection matrices, frustum culling, and tight framing. */
#include "renderer/projection.h"

#include "base/math/bounds.h"
#include "inspect/posed.h"

#include <string.h>

/* The nearest that the near plane comes, in view units: a centimetre in a city. */
static const double least_near = 1e-6;

/* Looking straight up or down, +X stays to the right. */
static void aim(projection *lens, const camera *from) {
    pl_vector up = pl_unit_or(pl_vector_at(from->up, 0), (pl_vector){0, 1, 0});
    lens->eye = pl_vector_at(from->eye, 0);
    pl_vector back = pl_minus(lens->eye, pl_vector_at(from->target, 0));
    lens->axes[2] = pl_unit_or(back, (pl_vector){0, 0, 1});
    lens->axes[0] = pl_unit_or(pl_cross(up, lens->axes[2]), (pl_vector){1, 0, 0});
    lens->axes[1] = pl_cross(lens->axes[2], lens->axes[0]);
}

/* The planes come as near to the scene as they can, which spends depth where it is needed. */
static void set_perspective(projection *lens, const camera *from, double nearest) {
    double front = fmax(fmax(nearest / 2, from->near_plane * lens->scale), least_near);
    double back = fmax(from->far_plane * lens->scale, front * 1.001);
    double slope = from->far_plane > 0 ? front / (back - front) : 0;
    lens->view_to_clip[5] = (float)(1 / tan(from->fov * acos(-1) / 360));
    lens->view_to_clip[10] = (float)slope;
    lens->view_to_clip[11] = -1;
    lens->view_to_clip[14] = (float)(front * (1 + slope));
}

static void set_orthographic(projection *lens, const camera *from, double nearest) {
    const double margin = 0.01;
    double front = nearest - margin;
    double back = 1 + margin;
    if (from->near_plane != 0 || from->far_plane != 0) {
        front = fmax(front, from->near_plane * lens->scale);
        back = from->far_plane > 0 ? fmin(back, from->far_plane * lens->scale) : back;
    }
    double depth = fmax(back - front, least_near);
    lens->view_to_clip[5] = (float)fmin(2 / (from->height * lens->scale), 1e30);
    lens->view_to_clip[10] = (float)(1 / depth);
    lens->view_to_clip[14] = (float)(1 + front / depth);
    lens->view_to_clip[15] = 1;
}

projection project(const render_view *view, const plinth_bounds *bounds) {
    projection lens = {0};
    aim(&lens, &view->camera);
    double nearest = INFINITY;
    double farthest = 0;
    for (size_t corner = 0; corner < 8; corner++) {
        pl_vector offset = pl_minus(pl_bounds_corner(bounds, corner), lens.eye);
        nearest = fmin(nearest, -pl_dot(offset, lens.axes[2]));
        farthest = fmax(farthest, pl_length(offset));
    }
    lens.scale = farthest > 0 ? 1 / farthest : 1;

    (view->camera.height > 0 ? set_orthographic : set_perspective)(&lens, &view->camera,
                                                                   nearest * lens.scale);
    lens.view_to_clip[0] = (float)((double)lens.view_to_clip[5] * view->height / view->width);
    lens.point_size = fmaxf(3, (float)view->height / 256);
    lens.reach[0] = 1 + (double)lens.point_size / view->width;
    lens.reach[1] = 1 + (double)lens.point_size / view->height;
    return lens;
}

/* From world space to view space, but still in world units. */
static pl_vector turn_to_view(const projection *lens, pl_vector direction) {
    return (pl_vector){pl_dot(direction, lens->axes[0]), pl_dot(direction, lens->axes[1]),
                       pl_dot(direction, lens->axes[2])};
}

void point_to_view(const projection *lens, const float in_world[3], float in_view[3]) {
    pl_vector offset = pl_minus(pl_vector_at(in_world, 0), lens->eye);
    pl_store_vector(pl_scaled(turn_to_view(lens, offset), lens->scale), in_view);
}

void direction_to_view(const projection *lens, const float in_world[3], float in_view[3]) {
    pl_store_vector(turn_to_view(lens, pl_vector_at(in_world, 0)), in_view);
}

placement place_in_view(const projection *lens, const float mesh_to_world[16]) {
    placement placed = {.mesh_to_view[15] = 1};
    for (size_t i = 0; i < 12; i += 4) {
        pl_vector axis = turn_to_view(lens, pl_vector_at(mesh_to_world + i, 0));
        pl_store_vector(pl_scaled(axis, lens->scale), placed.mesh_to_view + i);
    }
    point_to_view(lens, mesh_to_world + 12, placed.mesh_to_view + 12);
    return placed;
}

/* A bit for each of the view's six planes that a point in view space lies beyond. */
static unsigned planes_passed(const projection *lens, pl_vector point) {
    const float *to_clip = lens->view_to_clip;
    double x = to_clip[0] * point.x / lens->reach[0];
    double y = to_clip[5] * point.y / lens->reach[1];
    double z = to_clip[10] * point.z + to_clip[14];
    double w = to_clip[11] * point.z + to_clip[15];
    return (x < -w ? 1U : 0) | (x > w ? 2U : 0) | (y < -w ? 4U : 0) | (y > w ? 8U : 0) |
           (z < 0 ? 16U : 0) | (z > w ? 32U : 0);
}

bool may_show(const projection *lens, const placement *placed, const plinth_bounds *bounds) {
    unsigned passed_by_all = ~0U;
    for (size_t corner = 0; corner < 8 && passed_by_all; corner++) {
        passed_by_all &= planes_passed(
            lens, pl_transform_point(placed->mesh_to_view, pl_bounds_corner(bounds, corner)));
    }
    return !passed_by_all;
}

/* ---- Closing in ------------------------------------------------------------------------------ */

/* How much of the picture's width or height the model fills. */
static const double fill = 0.92;

/* Each side of the view is a plane. Slid inward until they touch the model, two opposite planes
 * meet where the camera should stand. All is in view space, where the camera looks along -z. Pairs
 * are for x and y. */
typedef struct planes {
    double slope[2];
    double high[2], low[2]; /* where they cross z = 0 */
    double nearest;
} planes;

static void enclose(planes *sides, const projection *lens, pl_vector in_world) {
    pl_vector point = turn_to_view(lens, pl_minus(in_world, lens->eye));
    const double across[2] = {point.x, point.y};
    for (size_t i = 0; i < 2; i++) {
        sides->high[i] = PL_MAX(across[i] + sides->slope[i] * point.z, sides->high[i]);
        sides->low[i] = PL_MIN(across[i] - sides->slope[i] * point.z, sides->low[i]);
    }
    sides->nearest = PL_MAX(point.z, sides->nearest);
}

static void enclose_draw(planes *sides, const projection *lens, const plinth_draw *draw,
                         const plinth_pose *pose) {
    posed_reader reader;
    open_posed(&reader, draw, pose);
    for (size_t vertex = 0; vertex < draw->vertex_count; vertex++) {
        enclose(sides, lens, posed_position(&reader, vertex));
    }
    close_posed(&reader);
}

/* A model that is seen end on, or is a single point, must not come up to the eye. */
static void find_step(const planes *sides, double step[3]) {
    step[2] = 0.9 * sides->nearest;
    for (size_t i = 0; i < 2; i++) {
        step[i] = (sides->high[i] + sides->low[i]) / 2;
        step[2] = fmax(step[2], (sides->high[i] - sides->low[i]) / (2 * sides->slope[i]));
    }
}

static bool fits_floats(pl_vector point) {
    return fabs(point.x) <= FLT_MAX && fabs(point.y) <= FLT_MAX && fabs(point.z) <= FLT_MAX;
}

camera close_in(const render_view *view, const plinth_scene *scene) {
    projection lens = project(view, &scene->bounds);
    planes sides = {.slope = {fill / lens.view_to_clip[0], fill / lens.view_to_clip[5]},
                    .high = {-INFINITY, -INFINITY},
                    .low = {INFINITY, INFINITY},
                    .nearest = -INFINITY};
    for (size_t i = 0; i < pl_count_all_draws(scene); i++) {
        if (pl_is_shown(scene, view->pose, i)) {
            enclose_draw(&sides, &lens, scene->draws[i], view->pose);
        }
    }
    double step[3];
    find_step(&sides, step);
    pl_vector shift = {0, 0, 0};
    for (size_t i = 0; i < 3; i++) {
        shift = pl_plus(shift, pl_scaled(lens.axes[i], step[i]));
    }
    camera moved = view->camera;
    pl_vector eye = pl_plus(lens.eye, shift);
    pl_vector target = pl_plus(pl_vector_at(moved.target, 0), shift);
    if (fits_floats(eye) && fits_floats(target)) { /* they don't if there are no vertices */
        pl_store_vector(eye, moved.eye);
        pl_store_vector(target, moved.target);
    }
    return moved;
}
