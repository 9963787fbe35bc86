#include "renderer/projection.h"

#include "inspect/posed.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The nearest that the near plane comes, in view units: a centimetre in a city. */
static const double least_near = 1e-6;

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double product[3]) {
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

/* A zero vector becomes the axis with the index `fallback`. */
static void normalize(double vector[3], size_t fallback) {
    double length = sqrt(dot(vector, vector));
    for (size_t i = 0; i < 3; i++) {
        vector[i] = length > 0 ? vector[i] / length : i == fallback;
    }
}

/* Looking straight up or down, +X stays to the right. */
static void aim(projection *lens, const camera *from) {
    double up[3] = {from->up[0], from->up[1], from->up[2]};
    normalize(up, 1);
    for (size_t i = 0; i < 3; i++) {
        lens->eye[i] = from->eye[i];
        lens->axes[2][i] = lens->eye[i] - from->target[i];
    }
    normalize(lens->axes[2], 2);
    cross(up, lens->axes[2], lens->axes[0]);
    normalize(lens->axes[0], 0);
    cross(lens->axes[2], lens->axes[0], lens->axes[1]);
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
        double offset[3];
        for (size_t i = 0; i < 3; i++) {
            offset[i] = (corner >> i & 1 ? bounds->max : bounds->min)[i] - lens.eye[i];
        }
        nearest = fmin(nearest, -dot(offset, lens.axes[2]));
        farthest = fmax(farthest, sqrt(dot(offset, offset)));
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

/* `w` is 1 for a point and 0 for a direction. */
static void to_view(const projection *lens, const float in_world[3], double w, double in_view[3]) {
    double offset[3];
    for (size_t i = 0; i < 3; i++) {
        offset[i] = in_world[i] - w * lens->eye[i];
    }
    for (size_t i = 0; i < 3; i++) {
        in_view[i] = lens->scale * dot(offset, lens->axes[i]);
    }
}

static void narrow(const double wide[3], double factor, float narrowed[3]) {
    for (size_t i = 0; i < 3; i++) {
        narrowed[i] = (float)fmax(-FLT_MAX, fmin(factor * wide[i], FLT_MAX));
    }
}

void point_to_view(const projection *lens, const float in_world[3], float in_view[3]) {
    double point[3];
    to_view(lens, in_world, 1, point);
    narrow(point, 1, in_view);
}

void direction_to_view(const projection *lens, const float in_world[3], float in_view[3]) {
    double direction[3];
    to_view(lens, in_world, 0, direction);
    narrow(direction, 1 / lens->scale, in_view);
}

placement place_in_view(const projection *lens, const float mesh_to_world[16]) {
    placement placed = {.mesh_to_view[15] = 1};
    for (size_t i = 0; i < 4; i++) {
        double column[3];
        to_view(lens, mesh_to_world + 4 * i, i == 3, column);
        narrow(column, 1, placed.mesh_to_view + 4 * i);
    }
    return placed;
}

bool is_mirroring(const float matrix[16]) {
    double columns[3][3];
    for (size_t i = 0; i < 9; i++) {
        columns[i / 3][i % 3] = matrix[i / 3 * 4 + i % 3];
    }
    double normal[3];
    cross(columns[1], columns[2], normal);
    return dot(columns[0], normal) < 0;
}

/* A bit for each of the view's six planes that a point in view space lies beyond. */
static unsigned planes_passed(const projection *lens, const double point[3]) {
    const float *to_clip = lens->view_to_clip;
    double x = to_clip[0] * point[0] / lens->reach[0];
    double y = to_clip[5] * point[1] / lens->reach[1];
    double z = to_clip[10] * point[2] + to_clip[14];
    double w = to_clip[11] * point[2] + to_clip[15];
    return (x < -w ? 1U : 0) | (x > w ? 2U : 0) | (y < -w ? 4U : 0) | (y > w ? 8U : 0) |
           (z < 0 ? 16U : 0) | (z > w ? 32U : 0);
}

bool may_show(const projection *lens, const placement *placed, const plinth_bounds *bounds) {
    const float *matrix = placed->mesh_to_view;
    unsigned passed_by_all = ~0U;
    for (size_t corner = 0; corner < 8 && passed_by_all; corner++) {
        double point[3] = {matrix[12], matrix[13], matrix[14]};
        for (size_t axis = 0; axis < 3; axis++) {
            double side = (corner >> axis & 1 ? bounds->max : bounds->min)[axis];
            for (size_t i = 0; i < 3; i++) {
                point[i] += side * matrix[4 * axis + i];
            }
        }
        passed_by_all &= planes_passed(lens, point);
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

static void enclose(planes *sides, const double point[3]) {
    for (size_t i = 0; i < 2; i++) {
        double high = point[i] + sides->slope[i] * point[2];
        double low = point[i] - sides->slope[i] * point[2];
        sides->high[i] = high > sides->high[i] ? high : sides->high[i];
        sides->low[i] = low < sides->low[i] ? low : sides->low[i];
    }
    sides->nearest = point[2] > sides->nearest ? point[2] : sides->nearest;
}

static void enclose_draw(planes *sides, const projection *lens, const plinth_draw *draw) {
    double to_view[4][3] = {0};
    for (size_t column = 0; column < 4; column++) {
        for (size_t i = 0; i < 3; i++) {
            double world = draw->mesh_to_world[4 * column + i] - (column == 3 ? lens->eye[i] : 0);
            for (size_t row = 0; row < 3; row++) {
                to_view[column][row] += lens->axes[row][i] * world;
            }
        }
    }
    const plinth_buffers *buffers = draw->buffers;
    const char *positions = (const char *)buffers->vertices +
                            plinth_find_attribute(buffers, PLINTH_POSITION, 0)->offset;
    for (size_t vertex = 0; vertex < draw->vertex_count; vertex++) {
        float p[3];
        memcpy(p, positions + (draw->base_vertex + vertex) * buffers->vertex_stride, sizeof p);
        double point[3];
        for (size_t i = 0; i < 3; i++) {
            point[i] =
                to_view[0][i] * p[0] + to_view[1][i] * p[1] + to_view[2][i] * p[2] + to_view[3][i];
        }
        enclose(sides, point);
    }
}

static void enclose_posed(planes *sides, const projection *lens, const plinth_draw *draw,
                          const plinth_pose *pose) {
    posed_reader reader = read_posed(pose, draw);
    for (size_t vertex = 0; vertex < draw->vertex_count; vertex++) {
        vector p = posed_position(&reader, vertex);
        const double offset[3] = {p.x - lens->eye[0], p.y - lens->eye[1], p.z - lens->eye[2]};
        const double point[3] = {dot(offset, lens->axes[0]), dot(offset, lens->axes[1]),
                                 dot(offset, lens->axes[2])};
        enclose(sides, point);
    }
}

/* A model that is seen end on, or is a single point, must not come up to the eye. */
static void find_step(const planes *sides, double step[3]) {
    step[2] = 0.9 * sides->nearest;
    for (size_t i = 0; i < 2; i++) {
        step[i] = (sides->high[i] + sides->low[i]) / 2;
        step[2] = fmax(step[2], (sides->high[i] - sides->low[i]) / (2 * sides->slope[i]));
    }
}

camera close_in(const render_view *view, const plinth_scene *scene) {
    projection lens = project(view, &scene->bounds);
    planes sides = {.slope = {fill / lens.view_to_clip[0], fill / lens.view_to_clip[5]},
                    .high = {-INFINITY, -INFINITY},
                    .low = {INFINITY, INFINITY},
                    .nearest = -INFINITY};
    for (size_t i = 0; i < scene->draw_count; i++) {
        if (view->pose) {
            enclose_posed(&sides, &lens, scene->draws[i], view->pose);
        } else {
            enclose_draw(&sides, &lens, scene->draws[i]);
        }
    }
    double step[3];
    find_step(&sides, step);
    camera moved = view->camera;
    for (size_t i = 0; i < 3; i++) {
        double shift =
            step[0] * lens.axes[0][i] + step[1] * lens.axes[1][i] + step[2] * lens.axes[2][i];
        double eye = moved.eye[i] + shift;
        double target = moved.target[i] + shift;
        if (!(fabs(eye) <= FLT_MAX && fabs(target) <= FLT_MAX)) { /* also with no vertices */
            return view->camera;
        }
        moved.eye[i] = (float)eye;
        moved.target[i] = (float)target;
    }
    return moved;
}
