#include "renderer/cameras.h"

#include "renderer/motion.h"
#include "support/report.h"
#include "support/text.h"

#include <float.h>
#include <math.h>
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

static double pivot_distance(const bearing *placed, const plinth_bounds *bounds) {
    double ahead = 0;
    double least = 0;
    for (size_t i = 0; i < 3; i++) {
        double centre = bounds->min[i] / 2.0 + bounds->max[i] / 2.0;
        ahead += (centre - placed->position[i]) * placed->direction[i];
        least = fmax(least, ((double)bounds->max[i] - bounds->min[i]) / 10);
        least = fmax(least, fabsf(placed->position[i]) / 100.0); /* so floats keep the direction */
    }
    double distance = fmax(ahead, least);
    return distance > 0 ? distance : 1;
}

camera look_through(const plinth_camera *own, const plinth_pose *pose,
                    const plinth_bounds *bounds) {
    bearing placed = camera_bearing(own, pose);
    double distance = pivot_distance(&placed, bounds);
    bool is_flat = own->projection == PLINTH_ORTHOGRAPHIC;
    /* An orthographic camera's angle is that of its height at the target. */
    double radians = is_flat ? 2 * atan(own->height / 2 / distance) : own->fov;
    camera lens = {.fov = (float)fmax(0.001, fmin(radians * 180 / acos(-1), 179.9)),
                   .height = is_flat ? own->height : 0,
                   .near_plane = own->near_plane,
                   .far_plane = own->far_plane,
                   .source = own};
    for (size_t i = 0; i < 3; i++) {
        double target = placed.position[i] + distance * placed.direction[i];
        lens.eye[i] = placed.position[i];
        lens.target[i] = (float)fmax(-FLT_MAX, fmin(target, FLT_MAX));
        lens.up[i] = placed.up[i];
    }
    return lens;
}
