/* Picks a camera: it backs away from its target, along a fixed three-quarter direction, until every
 * corner of the bounds is in the picture. Sums are in double, so any scale of float works. */
#include "renderer/view.h"

#include "base/math/bounds.h"
#include "renderer/cameras.h"
#include "renderer/motion.h"

#include <string.h>

enum {
    DEFAULT_WIDTH = 1024,
    DEFAULT_HEIGHT = 768,
    DEFAULT_FOV = 35
};

static const uint8_t default_background[4] = {0x30, 0x34, 0x3b, 0xff};

/* The camera's axes when it stands 35 degrees to the right of +Z and 22 degrees up. */
static const pl_vector right = {0.819152, 0, -0.573576};
static const pl_vector up = {-0.214865, 0.927184, -0.306860};
static const pl_vector back = {0.531811, 0.374607, 0.759505};

/* How much of the picture's width or height the bounds may fill. */
static const double fill = 0.94;

const char *shading_name(shading mode) {
    static const char *const names[SHADING_COUNT] = {"lit",     "phong", "unlit",
                                                     "normals", "uv",    "wireframe"};
    return names[mode];
}

static double distance_that_shows(const plinth_bounds *bounds, const camera *lens, float aspect) {
    double slope = fill * tan(lens->fov * acos(-1) / 360);
    double distance = 0;
    for (size_t corner = 0; corner < 8; corner++) {
        pl_vector offset =
            pl_minus(pl_bounds_corner(bounds, corner), pl_vector_at(lens->target, 0));
        double across = fmax(fabs(pl_dot(offset, right)) / aspect, fabs(pl_dot(offset, up)));
        distance = fmax(distance, pl_dot(offset, back) + across / slope);
    }
    return distance;
}

static void back_away(camera *lens, const plinth_bounds *bounds, float aspect) {
    double distance = distance_that_shows(bounds, lens, aspect);
    if (distance == 0) { /* a single point, or nothing */
        distance = 1;
    }
    for (int axis = 0; axis < 3; axis++) { /* nearer than this, floats lose the direction */
        distance = fmax(distance, 16.0 * FLT_EPSILON * fabsf(lens->target[axis]));
    }
    pl_store_vector(pl_plus(pl_vector_at(lens->target, 0), pl_scaled(back, distance)), lens->eye);
}

camera frame_bounds(const plinth_bounds *bounds, float fov, float aspect) {
    camera lens = {.fov = fov > 0 ? fov : DEFAULT_FOV};
    pl_store_vector(pl_bounds_centre(bounds), lens.target);
    back_away(&lens, bounds, aspect);
    return lens;
}

static void to_world(const plinth_scene *scene, const double in_file[3], float in_world[3]) {
    for (int axis = 0; axis < 3; axis++) {
        in_world[axis] = pl_nearest_finite(in_file[axis] - scene->origin[axis]);
    }
}

static camera resolve_camera(const view_request *request, const plinth_scene *scene,
                             const render_view *view) {
    float aspect = (float)view->width / (float)view->height;
    plinth_bounds bounds = bounds_in_pose(scene, view->pose);
    const plinth_camera *own = request->camera ? find_camera(scene, request->camera) : NULL;
    camera lens =
        own ? look_through(own, view->pose, &bounds) : frame_bounds(&bounds, request->fov, aspect);
    lens.fov = request->fov > 0 ? request->fov : lens.fov;
    if (request->has_target) {
        to_world(scene, request->target, lens.target);
        if (!own) {
            back_away(&lens, &bounds, aspect);
        }
    }
    if (request->has_eye) {
        to_world(scene, request->eye, lens.eye);
    }
    return lens;
}

render_view resolve_view(const view_request *request, const plinth_scene *scene,
                         const plinth_pose *pose) {
    static const plinth_scene empty = {0};
    render_view view = {
        .width = request->width ? request->width : DEFAULT_WIDTH,
        .height = request->height ? request->height : DEFAULT_HEIGHT,
        .pose = pose,
        .shading = request->shading,
    };
    view.camera = resolve_camera(request, scene ? scene : &empty, &view);
    view.lights = resolve_lights(request->lights, view.camera.source != NULL);
    view.closes_in = scene && !view.camera.source && !request->has_eye && !request->has_target;
    memcpy(view.background, request->has_background ? request->background : default_background,
           sizeof view.background);
    return view;
}
