/* glTF's cameras. A file may state any value, so each is brought into glTF's range. */
#include "scene/type_names.h"
#include "write/gltf/document.h"
#include "write/gltf/metadata.h"

#include <float.h>
#include <math.h>

static float clamp(float value, float least, float most) {
    return fminf(fmaxf(value, least), most);
}

static void write_perspective(pl_json_writer *json, const plinth_camera *camera) {
    float near_plane = camera->near_plane > 0 ? camera->near_plane : PL_USUAL_NEAR_PLANE;
    pl_json_put_float(json, "yfov", clamp(camera->fov, PL_LEAST_ANGLE, 2 * PL_RIGHT_ANGLE));
    if (camera->aspect > 0) {
        pl_json_put_float(json, "aspectRatio", camera->aspect);
    }
    pl_json_put_float(json, "znear", near_plane);
    if (camera->far_plane > near_plane) {
        pl_json_put_float(json, "zfar", camera->far_plane);
    }
}

/* This kind must state its width and its far plane. */
static void write_orthographic(pl_json_writer *json, const plinth_camera *camera) {
    float half_height = camera->height > 0 ? fmaxf(camera->height / 2, FLT_MIN) : 1;
    float aspect = camera->aspect > 0 ? camera->aspect : 1;
    float near_plane = clamp(camera->near_plane, 0, PL_FARTHEST_PLANE / 2);
    pl_json_put_float(json, "xmag", clamp(half_height * aspect, FLT_MIN, FLT_MAX));
    pl_json_put_float(json, "ymag", half_height);
    pl_json_put_float(json, "znear", near_plane);
    pl_json_put_float(json, "zfar",
                      camera->far_plane > near_plane ? camera->far_plane : PL_FARTHEST_PLANE);
}

static void write_camera(pl_writer *writer, const plinth_camera *camera) {
    pl_json_writer *json = writer->json;
    pl_object object = pl_begin_item(writer, camera->name);
    pl_json_put_string(json, "type", pl_projection_name(camera->projection));
    pl_json_begin_object(json, pl_projection_name(camera->projection));
    if (camera->projection == PLINTH_ORTHOGRAPHIC) {
        write_orthographic(json, camera);
    } else {
        write_perspective(json, camera);
    }
    pl_json_end_object(json);
    pl_end_with_text(&object, camera->extensions, camera->extras);
}

void pl_write_cameras(pl_writer *writer) {
    const plinth_scene *scene = writer->scene;
    if (scene->camera_count == 0) {
        return;
    }
    pl_json_begin_array(writer->json, "cameras");
    for (size_t i = 0; i < scene->camera_count; i++) {
        write_camera(writer, scene->cameras[i]);
    }
    pl_json_end_array(writer->json);
}
