#include "renderer/projection.h"

#include <float.h>
#include <math.h>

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
    static const double world_up[3] = {0, 1, 0};
    for (size_t i = 0; i < 3; i++) {
        lens->eye[i] = from->eye[i];
        lens->axes[2][i] = lens->eye[i] - from->target[i];
    }
    normalize(lens->axes[2], 2);
    cross(world_up, lens->axes[2], lens->axes[0]);
    normalize(lens->axes[0], 0);
    cross(lens->axes[2], lens->axes[0], lens->axes[1]);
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

    double zoom = 1 / tan(view->camera.fov * acos(-1) / 360);
    lens.view_to_clip[0] = (float)(zoom * view->height / view->width);
    lens.view_to_clip[5] = (float)zoom;
    lens.view_to_clip[11] = -1;
    lens.view_to_clip[14] = (float)fmax(nearest * lens.scale / 2, least_near);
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

placement place_in_view(const projection *lens, const float mesh_to_world[16]) {
    placement placed = {.mesh_to_view[15] = 1};
    double columns[4][3];
    for (size_t i = 0; i < 4; i++) {
        to_view(lens, mesh_to_world + 4 * i, i == 3, columns[i]);
        narrow(columns[i], 1, placed.mesh_to_view + 4 * i);
    }
    /* The cofactors are the inverse transpose but for a factor, and exist for any matrix. */
    double cofactors[3][3];
    double longest = DBL_MIN;
    for (size_t i = 0; i < 3; i++) {
        cross(columns[(i + 1) % 3], columns[(i + 2) % 3], cofactors[i]);
        longest = fmax(longest, sqrt(dot(cofactors[i], cofactors[i])));
    }
    double handedness = dot(columns[0], cofactors[0]) < 0 ? -1 : 1;
    for (size_t i = 0; i < 3; i++) {
        narrow(cofactors[i], handedness / longest, placed.normal_to_view + 3 * i);
    }
    return placed;
}
