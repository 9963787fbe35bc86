/* Finds a scene's camera by name, and turns it into the renderer's kind. */
#include "renderer/cameras.h"

#include "base/math/bounds.h"
#include "support/report.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

const char *camera_name(const plinth_camera *own) {
    return own->name[0] ? own->name : own->node->name;
}

const plinth_camera *find_camera(const plinth_scene *scene, const char *name) {
    for (size_t i = 0; i < scene->camera_count; i++) {
        if (strcmp(scene->cameras[i]->name, name) == 0) {
            return scene->cameras[i];
        }
    }
    for (size_t i = 0; i < scene->camera_count; i++) {
        if (strcmp(scene->cameras[i]->node->name, name) == 0) {
            return scene->cameras[i];
        }
    }
    bool is_number = name[0] && strspn(name, "0123456789") == strlen(name);
    unsigned long long number = strtoull(name, NULL, 10);
    return is_number && number < scene->camera_count ? scene->cameras[number] : NULL;
}

bool check_camera_name(const plinth_scene *scene, const char *name, const char *file) {
    if (!name || strcmp(name, "default") == 0 || find_camera(scene, name)) {
        return true;
    }
    report_error(file, "there is no camera '%s'; %s", name,
                 scene->camera_count ? "give 'default', or a number or name from these:"
                                     : "the scene has none, so leave --camera out");
    for (size_t i = 0; i < scene->camera_count; i++) {
        fprintf(report_stream(), "  %zu ", i);
        print_escaped(report_stream(), camera_name(scene->cameras[i]));
        fputc('\n', report_stream());
    }
    return false;
}

static double pivot_distance(const plinth_camera *own, const plinth_bounds *bounds) {
    pl_vector to_centre = pl_minus(pl_bounds_centre(bounds), pl_vector_at(own->position, 0));
    double distance = pl_dot(to_centre, pl_vector_at(own->direction, 0));
    for (size_t i = 0; i < 3; i++) {
        distance = fmax(distance, ((double)bounds->max[i] - bounds->min[i]) / 10);
        distance =
            fmax(distance, fabsf(own->position[i]) / 100.0); /* so floats keep the direction */
    }
    return distance > 0 ? distance : 1;
}

camera look_through(const plinth_camera *source, const plinth_pose *pose,
                    const plinth_bounds *bounds) {
    const plinth_camera *own = pose ? plinth_pose_camera(pose, source) : source;
    double distance = pivot_distance(own, bounds);
    bool is_flat = own->projection == PLINTH_ORTHOGRAPHIC;
    /* An orthographic camera's angle is that of its height at the target. */
    double radians = is_flat ? 2 * atan(own->height / 2 / distance) : own->fov;
    camera lens = {.fov = (float)fmax(0.001, fmin(radians * 180 / acos(-1), 179.9)),
                   .height = is_flat ? own->height : 0,
                   .near_plane = own->near_plane,
                   .far_plane = own->far_plane,
                   .source = source};
    for (size_t i = 0; i < 3; i++) {
        lens.eye[i] = own->position[i];
        lens.target[i] = pl_nearest_finite(own->position[i] + distance * own->direction[i]);
        lens.up[i] = own->up[i];
    }
    return lens;
}
