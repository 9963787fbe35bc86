/* Turns the picture options into a plinth_view of one scene. */
#include "picture.h"

#include "base/math/vector.h"
#include "support/report.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

const char *shading_name(plinth_shading mode) {
    static const char *const names[SHADING_COUNT] = {"lit",     "phong", "unlit",
                                                     "normals", "uv",    "wireframe"};
    return names[mode];
}

const char *camera_name(const plinth_camera *own) {
    return own->name[0] ? own->name : own->node->name;
}

static bool asks_for_scene_camera(const settings *chosen) {
    return chosen->camera && strcmp(chosen->camera, "default") != 0;
}

bool check_picture_options(const settings *chosen, const char *command_name) {
    const char *rival = chosen->view.has_eye            ? "--eye"
                        : asks_for_scene_camera(chosen) ? "--camera"
                                                        : NULL;
    if (chosen->view.has_orbit && rival) {
        report_usage_error(command_name, "--orbit and %s both place the camera; leave one out",
                           rival);
        return false;
    }
    return true;
}

/* By its name, its node's name or its number from 0, in that order. NULL if there is none. */
static const plinth_camera *find_camera(const plinth_scene *scene, const char *name) {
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

static void report_cameras(const plinth_scene *scene, const settings *chosen) {
    report_error(chosen->file, "there is no camera '%s'; %s", chosen->camera,
                 scene->camera_count ? "give 'default', or a number or name from these:"
                                     : "the scene has none, so leave --camera out");
    for (size_t i = 0; i < scene->camera_count; i++) {
        fprintf(report_stream(), "  %zu ", i);
        print_escaped(report_stream(), camera_name(scene->cameras[i]));
        fputc('\n', report_stream());
    }
}

bool view_for_scene(const plinth_scene *scene, const settings *chosen, plinth_view *view) {
    *view = chosen->view;
    view->camera = chosen->camera ? find_camera(scene, chosen->camera) : NULL;
    if (!view->camera && asks_for_scene_camera(chosen)) {
        report_cameras(scene, chosen);
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        view->eye[axis] = pl_nearest_finite(chosen->eye[axis] - scene->origin[axis]);
        view->target[axis] = pl_nearest_finite(chosen->target[axis] - scene->origin[axis]);
    }
    return true;
}
