/* Orbits, pans, zooms and flies the camera. */
#include "viewer/camera.h"

/* Straight up or down, +Y could not say which way the picture is turned. */
static const double steepest_pitch = 89.5 * M_PI / 180;
static const double orbit_per_height = 1.25 * M_PI;
static const double look_per_height = 0.6 * M_PI;
static const double zoom_per_step = 0.85;
static const double distances_per_second = 0.5;

typedef struct axes {
    pl_vector right, up, back;
} axes;

static double clamp(double value, double low, double high) {
    return fmax(fmin(value, high), low);
}

static axes axes_of(const camera_rig *rig) {
    double sin_yaw = sin(rig->yaw);
    double cos_yaw = cos(rig->yaw);
    double sin_pitch = sin(rig->pitch);
    double cos_pitch = cos(rig->pitch);
    return (axes){.right = {cos_yaw, 0, -sin_yaw},
                  .up = {-sin_yaw * sin_pitch, cos_pitch, -cos_yaw * sin_pitch},
                  .back = {sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch}};
}

static void move_pivot(camera_rig *rig, pl_vector direction, double length) {
    rig->source = NULL;
    rig->pivot = pl_plus(rig->pivot, pl_scaled(direction, length));
}

static void turn(camera_rig *rig, screen_vector drag, double radians_per_height) {
    rig->source = NULL;
    rig->yaw -= drag.x * radians_per_height;
    rig->pitch = clamp(rig->pitch - drag.y * radians_per_height, -steepest_pitch, steepest_pitch);
}

/* Any closer, and eye and pivot as floats would no longer give a steady direction. */
static double least_distance(const camera_rig *rig) {
    return fmax(rig->model_size * 1e-4, pl_length(rig->pivot) * 256 * FLT_EPSILON);
}

double bounds_size(const plinth_bounds *bounds) {
    double size = pl_length(pl_minus(pl_vector_at(bounds->max, 0), pl_vector_at(bounds->min, 0)));
    return size > 0 ? size : 1;
}

camera_rig rig_from_view(const plinth_view *start, const plinth_bounds *model) {
    camera_rig rig = {.fov = start->fov,
                      .model_size = bounds_size(model),
                      .is_orthographic = start->orthographic_height > 0,
                      .source = start->camera};
    rig.pivot = pl_vector_at(start->target, 0);
    pl_vector back = pl_minus(pl_vector_at(start->eye, 0), rig.pivot);
    rig.distance = pl_length(back) > 0 ? pl_length(back) : rig.model_size;
    rig.yaw = atan2(back.x, back.z);
    rig.pitch = clamp(atan2(back.y, hypot(back.x, back.z)), -steepest_pitch, steepest_pitch);
    return rig;
}

static double visible_height(const camera_rig *rig) {
    return 2 * rig->distance * tan(rig->fov * M_PI / 360);
}

void rig_aim(const camera_rig *rig, plinth_view *view) {
    bool is_free = !rig->source;
    view->camera = rig->source;
    view->has_eye = view->has_target = is_free;
    view->has_orbit = false;
    view->fov = is_free ? rig->fov : 0;
    view->orthographic_height =
        is_free && rig->is_orthographic ? pl_nearest_finite(visible_height(rig)) : 0;
    pl_store_vector(rig->pivot, view->target);
    pl_store_vector(pl_plus(rig->pivot, pl_scaled(axes_of(rig).back, rig->distance)), view->eye);
}

void rig_set_model(camera_rig *rig, const plinth_bounds *model) {
    rig->model_size = bounds_size(model);
}

void rig_orbit(camera_rig *rig, screen_vector drag) {
    turn(rig, drag, orbit_per_height);
}

void rig_pan(camera_rig *rig, screen_vector drag) {
    axes frame = axes_of(rig);
    move_pivot(rig, frame.right, -drag.x * visible_height(rig));
    move_pivot(rig, frame.up, -drag.y * visible_height(rig));
}

void rig_zoom(camera_rig *rig, double steps, screen_vector pointer) {
    /* A camera that starts outside the limits doesn't jump to them. */
    double nearest = fmin(least_distance(rig), rig->distance);
    double farthest = fmax(rig->model_size * 100, rig->distance);
    rig_pan(rig, (screen_vector){-pointer.x, -pointer.y});
    rig->distance = clamp(rig->distance * pow(zoom_per_step, steps), nearest, farthest);
    rig_pan(rig, pointer);
}

void rig_look(camera_rig *rig, screen_vector drag) {
    axes before = axes_of(rig);
    turn(rig, drag, look_per_height);
    axes after = axes_of(rig);
    move_pivot(rig, before.back, rig->distance);
    move_pivot(rig, after.back, -rig->distance);
}

void rig_fly(camera_rig *rig, int right, int up, int forward, double seconds) {
    axes frame = axes_of(rig);
    pl_vector direction = pl_minus(pl_scaled(frame.right, right), pl_scaled(frame.back, forward));
    direction.y += up;
    double speed = fmax(rig->distance, rig->model_size / 100) * distances_per_second;
    move_pivot(rig, direction, speed * seconds / fmax(pl_length(direction), 1));
}
