/* Cameras, and the lights of KHR_lights_punctual. */
#include "scene/cameras_and_lights.h"

#include "formats/gltf/metadata.h"
#include "formats/gltf/nodes.h"

#include <float.h>
#include <math.h>

#define PI 3.14159265F

/* One that has no name goes by its node's. */
static bool read_name(pl_json stated, const plinth_node *node, pl_span *name) {
    bool ok = pl_gltf_name(stated, name);
    *name = name->size > 0 ? *name : pl_span_of(node->name);
    return ok;
}

/* Leaves `value` alone, with a warning, if what is stated lies outside the range. */
static bool read_within(pl_json owner, const char *key, float least, float most, float *value) {
    pl_json stated = pl_json_get(owner, key);
    float number = 0;
    if (!pl_json_exists(stated) || !pl_json_float(stated, NULL, &number)) {
        return !pl_json_exists(stated);
    }
    if (number >= least && number <= most) {
        *value = number;
        return true;
    }
    return pl_warn(pl_json_load(owner), "bad-camera-or-light", pl_json_place(stated),
                   "a \"%s\" is out of range, so it is ignored", key);
}

static bool read_perspective(pl_json lens, plinth_camera *camera) {
    return read_within(lens, "yfov", FLT_MIN, nextafterf(PI, 0), &camera->fov) &&
           read_within(lens, "aspectRatio", 0, FLT_MAX, &camera->aspect) &&
           read_within(lens, "znear", FLT_MIN, FLT_MAX, &camera->near_plane);
}

/* xmag and ymag are half of what it shows. */
static bool read_orthographic(pl_json lens, plinth_camera *camera) {
    float half_width = 0;
    float half_height = 1;
    if (!read_within(lens, "xmag", 1e-18F, 1e18F, &half_width) ||
        !read_within(lens, "ymag", 1e-18F, 1e18F, &half_height)) {
        return false;
    }
    camera->projection = PLINTH_ORTHOGRAPHIC;
    camera->fov = 0;
    camera->height = 2 * half_height;
    camera->aspect = half_width / half_height;
    return read_within(lens, "znear", 0, FLT_MAX, &camera->near_plane);
}

static bool add_camera(pl_gltf *gltf, pl_json stated, plinth_node *node) {
    bool is_flat = pl_json_is(pl_json_get(stated, "type"), "orthographic");
    pl_json lens;
    pl_span name;
    plinth_camera *camera =
        read_name(stated, node, &name) ? pl_add_camera(gltf->builder, node, name) : NULL;
    return camera && pl_json_object(stated, is_flat ? "orthographic" : "perspective", &lens) &&
           (is_flat ? read_orthographic(lens, camera) : read_perspective(lens, camera)) &&
           read_within(lens, "zfar", nextafterf(camera->near_plane, INFINITY), FLT_MAX,
                       &camera->far_plane) &&
           pl_gltf_keep_text(gltf, stated, &camera->extras, &camera->extensions);
}

static bool read_cone(pl_json spot, plinth_light *light) {
    /* Exporters round a right angle up. */
    return read_within(spot, "outerConeAngle", FLT_MIN, PI / 2 + 1e-3F, &light->outer_cone) &&
           read_within(spot, "innerConeAngle", 0, light->outer_cone, &light->inner_cone);
}

static bool add_light(pl_gltf *gltf, pl_json stated, plinth_node *node) {
    static const char *const types[] = {[PLINTH_LIGHT_POINT] = "point",
                                        [PLINTH_LIGHT_SPOT] = "spot",
                                        [PLINTH_LIGHT_DIRECTIONAL] = "directional",
                                        [PLINTH_LIGHT_AMBIENT] = "ambient"};
    size_t type = 0;
    while (type < PL_COUNT_OF(types) && !pl_json_is(pl_json_get(stated, "type"), types[type])) {
        type++;
    }
    if (type == PL_COUNT_OF(types)) {
        return pl_warn(gltf->load, "bad-camera-or-light", pl_json_place(stated),
                       "a light of an unknown type is left out");
    }
    pl_span name;
    plinth_light *light =
        read_name(stated, node, &name) ? pl_add_light(gltf->builder, node, name) : NULL;
    if (!light) {
        return false;
    }
    light->type = (plinth_light_type)type;
    if (type >= PLINTH_LIGHT_DIRECTIONAL) {
        memcpy(light->attenuation, (const float[]){1, 0, 0}, sizeof light->attenuation);
    }
    return pl_json_floats(stated, "color", light->color, 3) &&
           read_within(stated, "intensity", 0, FLT_MAX, &light->intensity) &&
           read_within(stated, "range", 0, FLT_MAX, &light->range) &&
           (type != PLINTH_LIGHT_SPOT || read_cone(pl_json_get(stated, "spot"), light)) &&
           pl_gltf_keep_text(gltf, stated, &light->extras, &light->extensions);
}

bool pl_gltf_place_cameras_and_lights(pl_gltf *gltf, pl_json stated, plinth_node *node) {
    uint32_t camera = PL_NONE;
    uint32_t light = PL_NONE;
    return pl_json_index(stated, "camera", &gltf->cameras, &camera) &&
           pl_json_index(pl_json_extension(stated, "KHR_lights_punctual"), "light", &gltf->lights,
                         &light) &&
           (camera == PL_NONE || add_camera(gltf, pl_json_item(&gltf->cameras, camera), node)) &&
           (light == PL_NONE || add_light(gltf, pl_json_item(&gltf->lights, light), node)) &&
           (!node->camera || PL_APPEND(gltf->load, &gltf->camera_sources, camera)) &&
           (!node->light || PL_APPEND(gltf->load, &gltf->light_sources, light));
}
