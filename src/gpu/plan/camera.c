/* Takes a camera from the scene, or backs one away from its target until the model shows. */
#include "camera.h"

#include "base/math/bounds.h"
#include "base/math/numbers.h"

#define DEFAULT_FOV 35
#define DEFAULT_AZIMUTH 35
#define DEFAULT_ELEVATION 22
#define BOX_FILL 0.94

/* Looking straight up or down, +X stays to the right. */
void pl_gpu_camera_axes(const pl_gpu_camera *camera, pl_vector axes[3]) {
    double hand = camera->is_left_handed ? -1 : 1;
    axes[2] = pl_unit_or(pl_minus(camera->eye, camera->target), (pl_vector){0, 0, hand});
    axes[0] = pl_unit_or(pl_scaled(pl_cross(camera->up, axes[2]), hand), (pl_vector){1, 0, 0});
    axes[1] = pl_scaled(pl_cross(axes[2], axes[0]), hand);
}

static pl_vector turned(const pl_gpu_camera *camera, pl_vector vector, double degrees) {
    double sine = sin(degrees * PL_RADIANS_PER_DEGREE) * (camera->is_left_handed ? -1 : 1);
    double cosine = cos(degrees * PL_RADIANS_PER_DEGREE);
    return (pl_vector){cosine * vector.x + sine * vector.z, vector.y,
                       cosine * vector.z - sine * vector.x};
}

void pl_gpu_turn_camera(pl_gpu_camera *camera, double degrees) {
    if (degrees != 0) {
        pl_vector back = pl_minus(camera->eye, camera->target);
        camera->eye = pl_plus(camera->target, turned(camera, back, degrees));
        camera->up = turned(camera, camera->up, degrees);
    }
}

/* ---- Fitting ------------------------------------------------------------------------------- */

pl_gpu_fit pl_gpu_begin_fit(const pl_gpu_camera *camera, double aspect, double fill,
                            bool all_around) {
    double slope = fill * tan(camera->fov * PL_RADIANS_PER_DEGREE / 2);
    pl_gpu_fit fit = {
        .pivot = camera->target, .slopes = {slope * aspect, slope}, .all_around = all_around};
    pl_gpu_camera_axes(camera, fit.axes);
    for (size_t i = 0; i < 5; i++) {
        fit.extents[i] = -INFINITY;
        fit.normals[i] = i == 4 ? fit.axes[2]
                                : pl_plus(pl_scaled(fit.axes[i / 2], i % 2 ? -1 : 1),
                                          pl_scaled(fit.axes[2], fit.slopes[i / 2]));
        /* A point that goes round is a circle, which reaches as far in any level direction. */
        if (all_around) {
            pl_vector normal = fit.normals[i];
            fit.normals[i] = (pl_vector){hypot(normal.x, normal.z), normal.y, 0};
        }
    }
    return fit;
}

void pl_gpu_fit_point(pl_gpu_fit *fit, pl_vector point) {
    pl_vector offset = pl_minus(point, fit->pivot);
    if (fit->all_around) {
        offset = (pl_vector){sqrt(offset.x * offset.x + offset.z * offset.z), offset.y, 0};
    }
    for (size_t i = 0; i < 5; i++) {
        double extent = pl_dot(offset, fit->normals[i]);
        fit->extents[i] = PL_MAX(extent, fit->extents[i]);
    }
}

/* Any nearer than this, and floats would lose the direction. */
static void stand_back(pl_gpu_camera *camera, pl_vector back, double distance) {
    pl_vector target = camera->target;
    double least = 16 * FLT_EPSILON * fmax(fmax(fabs(target.x), fabs(target.y)), fabs(target.z));
    camera->eye = pl_plus(target, pl_scaled(back, fmax(distance, least)));
}

static double distance_that_shows(const pl_gpu_fit *fit, double rise) {
    const double *extents = fit->extents;
    return fmax(fmax(extents[0], extents[1]) / fit->slopes[0],
                fmax(extents[2] - rise, extents[3] + rise) / fit->slopes[1]);
}

void pl_gpu_close_in(const pl_gpu_fit *fit, pl_gpu_camera *camera) {
    const double *extents = fit->extents;
    if (!(extents[4] > -INFINITY)) {
        return;
    }
    /* A model that is seen end on, or is a single point, must not come up to the eye. */
    double before = pl_length(pl_minus(camera->eye, camera->target));
    double distance = extents[4] + 0.1 * (before - extents[4]);
    double rise = (extents[2] - extents[3]) / 2;
    if (fit->all_around) { /* the target stays on the upright line through the pivot */
        rise = fabs(fit->axes[1].y) > 0.2 ? rise : 0;
        pl_vector lift = {0, rise != 0 ? rise / fit->axes[1].y : 0, 0};
        camera->target = pl_plus(fit->pivot, lift);
        distance = fmax(distance, distance_that_shows(fit, rise)) - pl_dot(lift, fit->axes[2]);
    } else {
        distance = fmax(distance, fmax((extents[0] + extents[1]) / (2 * fit->slopes[0]),
                                       (extents[2] + extents[3]) / (2 * fit->slopes[1])));
        pl_vector shift = pl_plus(pl_scaled(fit->axes[0], (extents[0] - extents[1]) / 2),
                                  pl_scaled(fit->axes[1], rise));
        double behind = fmax(0.1 * before - distance, 0); /* the target stays in front of the eye */
        camera->target = pl_minus(pl_plus(fit->pivot, shift), pl_scaled(fit->axes[2], behind));
        distance += behind;
    }
    stand_back(camera, fit->axes[2], distance);
}

/* ---- Finding ------------------------------------------------------------------------------- */

/* Its target is about as far away as the middle of `bounds`, which suits orbiting. */
static void look_through(const plinth_camera *own, const plinth_bounds *bounds,
                         pl_gpu_camera *camera) {
    pl_vector direction = pl_vector_at(own->direction, 0);
    camera->eye = pl_vector_at(own->position, 0);
    double distance = pl_dot(pl_minus(pl_bounds_centre(bounds), camera->eye), direction);
    for (size_t i = 0; i < 3; i++) {
        distance = fmax(distance, ((double)bounds->max[i] - bounds->min[i]) / 10);
        distance = fmax(distance, fabsf(own->position[i]) / 100.0); /* for floats' sake */
    }
    distance = distance > 0 ? distance : 1;
    bool is_flat = own->projection == PLINTH_ORTHOGRAPHIC;
    /* An orthographic camera's angle is that of its height at the target. */
    double radians = is_flat ? 2 * atan(own->height / 2 / distance) : own->fov;
    camera->target = pl_plus(camera->eye, pl_scaled(direction, distance));
    camera->up = pl_vector_at(own->up, 0);
    camera->fov = fmax(0.001, fmin(radians / PL_RADIANS_PER_DEGREE, 179.9));
    camera->orthographic_height = is_flat ? own->height : 0;
    camera->near_plane = own->near_plane;
    camera->far_plane = own->far_plane;
}

/* Straight up or down, +Y can't say which way the picture is turned, and past that it is wrong. */
static pl_vector find_direction(const plinth_view *view, pl_gpu_camera *camera) {
    double azimuth = view->has_orbit ? view->azimuth : DEFAULT_AZIMUTH;
    double elevation =
        (view->has_orbit ? view->elevation : DEFAULT_ELEVATION) * PL_RADIANS_PER_DEGREE;
    double hand = camera->is_left_handed ? -1 : 1;
    if (cos(elevation) < 0.01 && pl_length(pl_vector_at(view->up, 0)) == 0) {
        camera->up =
            turned(camera, (pl_vector){0, cos(elevation), -hand * sin(elevation)}, azimuth);
    }
    return turned(camera, (pl_vector){0, sin(elevation), hand * cos(elevation)}, azimuth);
}

static void back_away(const plinth_view *view, const plinth_bounds *bounds, double aspect,
                      bool all_around, pl_gpu_camera *camera) {
    pl_vector back = find_direction(view, camera);
    stand_back(camera, back, 1e6 * pl_length(camera->target) + 1);
    pl_gpu_fit fit = pl_gpu_begin_fit(camera, aspect, BOX_FILL, all_around);
    for (size_t corner = 0; corner < 8; corner++) {
        pl_gpu_fit_point(&fit, pl_bounds_corner(bounds, corner));
    }
    double distance = distance_that_shows(&fit, 0);
    stand_back(camera, back, distance > 0 ? distance : 1); /* a single point, or nothing */
}

pl_gpu_camera pl_gpu_find_camera(const plinth_scene *scene, const plinth_view *view,
                                 const plinth_bounds *bounds, double aspect, bool all_around) {
    pl_gpu_camera camera = {.target = pl_bounds_centre(bounds),
                            .up = {0, 1, 0},
                            .fov = DEFAULT_FOV,
                            .is_left_handed = scene && scene->left_handed};
    if (view->camera) {
        look_through(view->pose ? plinth_pose_camera(view->pose, view->camera) : view->camera,
                     bounds, &camera);
    }
    camera.target = view->has_target ? pl_vector_at(view->target, 0) : camera.target;
    camera.up = pl_unit_or(pl_vector_at(view->up, 0), camera.up);
    camera.fov = view->fov > 0 ? view->fov : camera.fov;
    if (view->orthographic_height > 0) {
        camera.orthographic_height = view->orthographic_height;
    }
    if (view->near_plane != 0 || view->far_plane != 0) {
        camera.near_plane = view->near_plane;
        camera.far_plane = view->far_plane;
    }
    if (view->has_eye) {
        camera.eye = pl_vector_at(view->eye, 0);
    } else if (!view->camera || view->has_orbit) {
        back_away(view, bounds, aspect, all_around, &camera);
    }
    return camera;
}
