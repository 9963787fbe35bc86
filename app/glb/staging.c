/* glTF's cameras and lights. A file may state any value, so each is brought into glTF's range. */
#include "glb/document.h"
#include "inspect/names.h"

#include <float.h>
#include <math.h>

static const float right_angle = 1.5707963F; /* rounded down */
static const float least_angle = 1e-4F;
static const float usual_near_plane = 0.01F;
static const float farthest_plane = 1e9F;

static float clamp(float value, float least, float most) {
    return fminf(fmaxf(value, least), most);
}

static void write_perspective(pl_json_writer *json, const plinth_camera *camera) {
    float near_plane = camera->near_plane > 0 ? camera->near_plane : usual_near_plane;
    pl_json_put_float(json, "yfov", clamp(camera->fov, least_angle, 2 * right_angle));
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
    float near_plane = clamp(camera->near_plane, 0, farthest_plane / 2);
    pl_json_put_float(json, "xmag", clamp(half_height * aspect, FLT_MIN, FLT_MAX));
    pl_json_put_float(json, "ymag", half_height);
    pl_json_put_float(json, "znear", near_plane);
    pl_json_put_float(json, "zfar",
                      camera->far_plane > near_plane ? camera->far_plane : farthest_plane);
}

static void write_camera(pl_json_writer *json, const plinth_camera *camera) {
    pl_json_begin_object(json, NULL);
    pl_json_put_string(json, "name", camera->name);
    pl_json_put_string(json, "type", projection_name(camera->projection));
    pl_json_begin_object(json, projection_name(camera->projection));
    if (camera->projection == PLINTH_ORTHOGRAPHIC) {
        write_orthographic(json, camera);
    } else {
        write_perspective(json, camera);
    }
    pl_json_end_object(json);
    write_gltf_extras(json, camera->extras);
    pl_json_end_object(json);
}

void write_gltf_cameras(gltf_document *document) {
    const plinth_scene *scene = document->plan->scene;
    if (scene->camera_count == 0) {
        return;
    }
    pl_json_begin_array(document->json, "cameras");
    for (size_t i = 0; i < scene->camera_count; i++) {
        write_camera(document->json, scene->cameras[i]);
    }
    pl_json_end_array(document->json);
}

/* A colour ends at 1, so the intensity takes the rest. Light falls off with the square of the
 * distance, and one that fell off otherwise stays as bright at a distance of 1. */
static void write_brightness(pl_json_writer *json, const plinth_light *light) {
    const float *given = light->color;
    float excess = fmaxf(fmaxf(given[0], given[1]), fmaxf(given[2], 1));
    const float color[] = {fmaxf(given[0] / excess, 0), fmaxf(given[1] / excess, 0),
                           fmaxf(given[2] / excess, 0)};
    float divisor = light->attenuation[0] + light->attenuation[1] + light->attenuation[2];
    divisor = divisor > 0 && light->type != PLINTH_LIGHT_DIRECTIONAL ? divisor : 1;
    pl_json_put_floats(json, "color", color, 3);
    pl_json_put_float(json, "intensity", clamp(light->intensity * excess / divisor, 0, FLT_MAX));
}

static void write_light(pl_json_writer *json, const plinth_light *light) {
    pl_json_begin_object(json, NULL);
    pl_json_put_string(json, "name", light->name);
    pl_json_put_string(json, "type", light_type_name(light->type));
    write_brightness(json, light);
    if (light->range > 0 && light->type != PLINTH_LIGHT_DIRECTIONAL) {
        pl_json_put_float(json, "range", light->range);
    }
    if (light->type == PLINTH_LIGHT_SPOT) {
        float outer = clamp(light->outer_cone, least_angle, right_angle);
        pl_json_begin_object(json, "spot");
        pl_json_put_float(json, "innerConeAngle", clamp(light->inner_cone, 0, outer - least_angle));
        pl_json_put_float(json, "outerConeAngle", outer);
        pl_json_end_object(json);
    }
    write_gltf_extras(json, light->extras);
    pl_json_end_object(json);
}

void write_gltf_lights(gltf_document *document) {
    pl_json_writer *json = document->json;
    const plinth_scene *scene = document->plan->scene;
    if (document->plan->light_count == 0) {
        return;
    }
    pl_json_begin_object(json, "extensions");
    begin_gltf_extension(document, GLTF_LIGHTS);
    pl_json_begin_array(json, "lights");
    for (size_t i = 0; i < scene->light_count; i++) {
        if (scene->lights[i]->type != PLINTH_LIGHT_AMBIENT) {
            write_light(json, scene->lights[i]);
        }
    }
    pl_json_end_array(json);
    pl_json_end_object(json);
    pl_json_end_object(json);
}
