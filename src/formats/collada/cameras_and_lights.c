/* Lenses, and the colour, falloff and cone of lights. Both face -z with +y up, as plinth's do. */
#include "formats/collada/cameras_and_lights.h"

#include "base/limits.h"
#include "base/math/numbers.h"
#include "scene/cameras_and_lights.h"

/* A spot that fades smoothly counts as at full strength down to this share of it. */
#define NEARLY_FULL 0.9

static double positive(pl_dae *dae, const pl_xml_element *parent, const char *name) {
    return fmax(0, pl_dae_number(dae, pl_xml_child(parent, name), 0));
}

/* ---- Cameras ------------------------------------------------------------------------------- */

/* Half of what is seen along one axis: at a distance of 1, unless it is orthographic. 0 if it is
 * not stated. */
static double half_size(pl_dae *dae, const pl_xml_element *lens, const char *fov, const char *mag) {
    if (pl_dae_is(lens, "orthographic")) {
        return positive(dae, lens, mag);
    }
    double degrees = positive(dae, lens, fov);
    pl_angle half = pl_angle_of(degrees / 2);
    return degrees < 180 ? half.sine / half.cosine : 0;
}

void pl_dae_read_camera(pl_dae *dae, const pl_xml_element *element, plinth_camera *camera) {
    const pl_xml_element *common =
        pl_xml_child(pl_xml_child(element, "optics"), "technique_common");
    const pl_xml_element *lens = common ? common->first_child : NULL;
    double across = half_size(dae, lens, "xfov", "xmag");
    double up = half_size(dae, lens, "yfov", "ymag");
    double aspect = across > 0 && up > 0 ? across / up : positive(dae, lens, "aspect_ratio");
    up = up > 0 ? up : across / (aspect > 0 ? aspect : 1);
    camera->aspect = pl_tidy_float(aspect);
    float fov = (float)(2 * atan(up));
    if (pl_dae_is(lens, "orthographic") && pl_tidy_float(2 * up * dae->metres) > 0) {
        camera->projection = PLINTH_ORTHOGRAPHIC;
        camera->fov = 0;
        camera->height = pl_tidy_float(2 * up);
        camera->width = pl_tidy_float(2 * up * aspect);
    } else if (fov > 0 && fov < 3.14159F) {
        camera->fov = fov;
    }
    double near_plane = positive(dae, lens, "znear");
    double far_plane = positive(dae, lens, "zfar");
    camera->near_plane =
        pl_tidy_float(near_plane * dae->metres > FLT_MIN ? near_plane : 0.1 / dae->metres);
    camera->far_plane = far_plane > camera->near_plane * 1.0001 ? pl_tidy_float(far_plane) : 0;
}

/* ---- Lights -------------------------------------------------------------------------------- */

static double extra_number(pl_dae *dae, const pl_xml_element *light, const char *name,
                           double fallback) {
    return pl_dae_number(dae, pl_dae_extra(light, name), fallback);
}

/* The colour has the intensity multiplied in, but for Maya's and Max's own. */
static void read_color(pl_dae *dae, const pl_xml_element *element, const pl_xml_element *kind,
                       plinth_light *light) {
    pl_dae_values stated = pl_dae_values_of(dae, pl_xml_child(kind, "color"));
    double factor = extra_number(dae, element, "intensity", 1);
    double color[3];
    for (size_t i = 0; i < 3; i++) {
        color[i] = fmax(0, (i < stated.count ? stated.numbers[i] : 1) * factor);
    }
    double intensity = fmax(fmax(color[0], color[1]), fmax(color[2], 1));
    light->intensity = pl_tidy_float(intensity);
    for (size_t i = 0; i < 3; i++) {
        light->color[i] = (float)(color[i] / intensity);
    }
}

static void read_attenuation(pl_dae *dae, const pl_xml_element *kind, plinth_light *light) {
    float *terms = light->attenuation;
    terms[0] = (float)fmax(0, pl_dae_number(dae, pl_xml_child(kind, "constant_attenuation"), 1));
    terms[1] = pl_tidy_float(positive(dae, kind, "linear_attenuation") / dae->metres);
    terms[2] =
        pl_tidy_float(positive(dae, kind, "quadratic_attenuation") / dae->metres / dae->metres);
    terms[0] = terms[0] + terms[1] + terms[2] > 0 ? terms[0] : 1;
}

/* Within its angle a spot fades as a power of the cosine. Blender writes there what share of the
 * cone is soft, and Maya and Max add a second angle. */
static void read_cone(pl_dae *dae, const pl_xml_element *element, const pl_xml_element *kind,
                      plinth_light *light) {
    double angle = pl_dae_number(dae, pl_xml_child(kind, "falloff_angle"), 180);
    double exponent = positive(dae, kind, "falloff_exponent");
    double other = angle + 2 * extra_number(dae, element, "penumbra_angle", 0);
    other =
        extra_number(dae, element, "outer_cone", extra_number(dae, element, "hotspot_beam", other));
    pl_span version;
    if (pl_dae_is_made_by(dae, "Blender ", &version)) {
        other = angle * (1 - fmin(exponent, 1));
    } else if (other == angle && exponent > 0) {
        other = fmin(angle, 2 * acos(pow(NEARLY_FULL, 1 / exponent)) / PL_RADIANS_PER_DEGREE);
    }
    light->inner_cone = pl_half_cone(fmin(angle, other));
    light->outer_cone = pl_half_cone(fmax(angle, other));
}

void pl_dae_read_light(pl_dae *dae, const pl_xml_element *element, plinth_light *light) {
    const pl_xml_element *common = pl_xml_child(element, "technique_common");
    const pl_xml_element *kind = common ? common->first_child : NULL;
    light->type = pl_dae_is(kind, "spot")          ? PLINTH_LIGHT_SPOT
                  : pl_dae_is(kind, "directional") ? PLINTH_LIGHT_DIRECTIONAL
                  : pl_dae_is(kind, "ambient")     ? PLINTH_LIGHT_AMBIENT
                                                   : PLINTH_LIGHT_POINT;
    read_color(dae, element, kind, light);
    read_attenuation(dae, kind, light);
    if (light->type == PLINTH_LIGHT_SPOT) {
        read_cone(dae, element, kind, light);
    }
}

bool pl_dae_add_camera_or_light(pl_dae *dae, pl_xml_element *element, plinth_node *node) {
    pl_span name = pl_span_of(node->name);
    bool is_camera = pl_dae_is(element, "camera");
    plinth_camera *camera = is_camera ? pl_add_camera(dae->builder, node, name) : NULL;
    plinth_light *light = is_camera ? NULL : pl_add_light(dae->builder, node, name);
    if (camera) {
        pl_dae_read_camera(dae, element, camera);
    } else if (light) {
        pl_dae_read_light(dae, element, light);
    }
    pl_dae_subject subject = {.owner = element,
                              .property =
                                  is_camera ? PLINTH_PROPERTY_CAMERA : PLINTH_PROPERTY_LIGHT,
                              .node = node};
    return pl_count_effort(dae->load, pl_dae_cost_of(element)) && pl_dae_add_subject(dae, subject);
}
