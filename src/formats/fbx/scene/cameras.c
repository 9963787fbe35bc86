/* A camera's lens and the way that it looks. */
#include "formats/fbx/scene/cameras.h"

#include "base/math/numbers.h"
#include "formats/fbx/scene/aim.h"
#include "formats/fbx/scene/extras.h"
#include "formats/fbx/scene/nodes.h"
#include "scene/cameras_and_lights.h"

#define MILLIMETRES_PER_INCH 25.4
#define UNITS_PER_ORTHO_ZOOM 30
#define SAME_DIRECTION 0.999999 /* as a cosine */

/* The values of AspectRatioMode, of ApertureMode and of GateFit. */
enum {
    WINDOW_SIZE,
    FIXED_RATIO,
    FIXED_RESOLUTION,
    FIXED_WIDTH,
    FIXED_HEIGHT
};
enum {
    BOTH_ANGLES,
    HORIZONTAL_ANGLE,
    VERTICAL_ANGLE,
    FOCAL_LENGTH
};
enum {
    FIT_NONE,
    FIT_VERTICAL,
    FIT_HORIZONTAL,
    FIT_FILL,
    FIT_OVERSCAN,
    FIT_STRETCH
};

/* ---- The lens ------------------------------------------------------------------------------ */

static double positive(const pl_fbx_object *stated, const char *name, double fallback) {
    double value = pl_fbx_number(stated, name, fallback);
    return value > 0 ? value : fallback;
}

/* Where one side is fixed, the other is given as a share of it. 0 if the file doesn't say. */
static double read_aspect(const pl_fbx_object *stated) {
    double width = positive(stated, "AspectWidth", positive(stated, "AspectW", 0));
    double height = positive(stated, "AspectHeight", positive(stated, "AspectH", 0));
    double mode = pl_fbx_number(stated, "AspectRatioMode", WINDOW_SIZE);
    width = mode == FIXED_WIDTH ? 1 : width;
    height = mode == FIXED_HEIGHT ? 1 : height;
    return height > 0 ? width / height * positive(stated, "PixelAspectRatio", 1) : 0;
}

/* How high the picture is, once it is fitted to a gate of this size. */
static double fit_to_gate(const pl_fbx_object *stated, double width, double height, double aspect) {
    double fit = pl_fbx_number(stated, "GateFit", FIT_NONE);
    double by_width = aspect > 0 ? width / aspect : height;
    return fit == FIT_HORIZONTAL ? by_width
           : fit == FIT_FILL     ? PL_MIN(height, by_width)
           : fit == FIT_OVERSCAN ? PL_MAX(height, by_width)
                                 : height;
}

static double read_angle(const pl_fbx_object *stated, const char *name, double fallback) {
    return positive(stated, name, fallback) * PL_RADIANS_PER_DEGREE;
}

/* The fallbacks are the defaults of the FBX SDK. */
static double read_vertical_fov(const pl_fbx_object *stated, double aspect) {
    double mode = pl_fbx_number(stated, "ApertureMode", VERTICAL_ANGLE);
    double width = positive(stated, "FilmWidth", 0.816) * positive(stated, "FilmSqueezeRatio", 1);
    double height = positive(stated, "FilmHeight", 0.612);
    if (mode == BOTH_ANGLES) {
        return read_angle(stated, "FieldOfViewY", 40);
    }
    if (mode == FOCAL_LENGTH) {
        double millimetres = fit_to_gate(stated, width, height, aspect) * MILLIMETRES_PER_INCH;
        return 2 * atan(millimetres / 2 / positive(stated, "FocalLength", 34.89327));
    }
    double angle = read_angle(stated, "FieldOfView", 25.115);
    return mode == HORIZONTAL_ANGLE
               ? 2 * atan(tan(angle / 2) / (aspect > 0 ? aspect : width / height))
               : angle;
}

/* The gate is a square. Blender gives its side in its own units, for which it scales the node. */
static double read_orthographic_height(const pl_fbx_object *stated, const plinth_camera *camera,
                                       bool has_blender_units) {
    double zoom = pl_fbx_real(pl_fbx_child(stated->record, "CameraOrthoZoom"), 0, 1);
    pl_vector up = pl_vector_at(camera->node->node_to_world + 4, 0);
    double side = positive(stated, "OrthoZoom", zoom) *
                  (has_blender_units ? sqrt(pl_dot(up, up)) : UNITS_PER_ORTHO_ZOOM);
    side = side > 0 ? side : UNITS_PER_ORTHO_ZOOM;
    return fit_to_gate(stated, side, side, camera->aspect);
}

void pl_fbx_read_lens(const pl_fbx *fbx, const pl_fbx_object *stated, plinth_camera *camera) {
    camera->aspect = pl_tidy_float(read_aspect(stated));
    camera->near_plane = pl_tidy_float(positive(stated, "NearPlane", 10));
    camera->far_plane = pl_tidy_float(positive(stated, "FarPlane", 4000));
    camera->far_plane = camera->far_plane > camera->near_plane ? camera->far_plane : 0;
    if (camera->projection == PLINTH_ORTHOGRAPHIC) {
        bool has_blender_units = pl_fbx_is_made_by(fbx->document, "Blender");
        camera->height = pl_tidy_float(read_orthographic_height(stated, camera, has_blender_units));
        camera->width = pl_tidy_float((double)camera->height * camera->aspect);
        camera->fov = 0;
    } else {
        double fov = read_vertical_fov(stated, camera->aspect);
        camera->fov = (float)fmax(1e-6, fmin(fov, 179 * PL_RADIANS_PER_DEGREE));
    }
}

/* ---- Where it looks ------------------------------------------------------------------------ */

/* Sets the camera's up to the part of `wanted` that is across its view, if there is any. */
static bool set_up(plinth_camera *camera, const float wanted[3]) {
    pl_vector ahead = pl_vector_at(camera->node_direction, 0);
    pl_vector up = pl_cross(pl_cross(ahead, pl_vector_at(wanted, 0)), ahead);
    double length = sqrt(pl_dot(up, up));
    if (length < 1e-6) {
        return false;
    }
    camera->node_up[0] = (float)(up.x / length);
    camera->node_up[1] = (float)(up.y / length);
    camera->node_up[2] = (float)(up.z / length);
    return true;
}

/* Most exporters also turn the node toward its target, and then it has the camera's roll too. */
static void aim(const pl_fbx *fbx, const pl_fbx_object *model, const pl_fbx_object *stated,
                plinth_camera *camera) {
    memcpy(camera->node_direction, (const float[]){1, 0, 0}, sizeof camera->node_direction);
    pl_fbx_find_target(fbx, model, "LookAtProperty", camera->node_direction);
    float up[3] = {0, 1, 0};
    if (!pl_fbx_find_target(fbx, model, "UpVectorProperty", up) &&
        camera->node_direction[0] < SAME_DIRECTION) {
        double world[3] = {0, 1, 0};
        pl_fbx_vector(stated, "UpVector", world);
        pl_fbx_direction_in_node(camera->node, (pl_vector){world[0], world[1], world[2]}, up);
    }
    if (!set_up(camera, up) && !set_up(camera, (const float[]){0, 1, 0})) {
        set_up(camera, (const float[]){1, 0, 0});
    }
}

bool pl_fbx_add_cameras(const pl_fbx *fbx) {
    for (size_t i = 0; i < fbx->models.count; i++) {
        const pl_fbx_object *model = fbx->models.items[i];
        const pl_fbx_object *stated = pl_fbx_attribute(fbx, model, "Camera");
        if (!stated) {
            continue;
        }
        plinth_camera *camera =
            pl_add_camera(fbx->builder, fbx->made[model->index].node, model->name);
        if (!camera || (stated != model && !pl_fbx_read_extras(fbx, stated, &camera->extras))) {
            return false;
        }
        if (pl_fbx_number(stated, "CameraProjectionType", 0) == 1) {
            camera->projection = PLINTH_ORTHOGRAPHIC;
        }
        pl_fbx_read_lens(fbx, stated, camera);
        aim(fbx, model, stated, camera);
    }
    return true;
}
