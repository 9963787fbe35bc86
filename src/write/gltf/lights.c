/* A file may state any value, so each is brought into glTF's range. */
#include "write/gltf/lights.h"

#include "base/math/bounds.h"
#include "scene/material_forms.h"
#include "scene/type_names.h"

#include <float.h>
#include <math.h>

#define MOST_DRAWS_MEASURED 256

/* The root of the mean square distance to all the points in a box. */
static double distance_to(const plinth_bounds *box, const float from[3]) {
    pl_vector offset = pl_minus(pl_bounds_centre(box), pl_vector_at(from, 0));
    pl_vector size = pl_minus(pl_vector_at(box->max, 0), pl_vector_at(box->min, 0));
    return sqrt(pl_dot(offset, offset) + pl_dot(size, size) / 12);
}

/* What to multiply the intensity by, if the light is to fade with the square of the distance and
 * still light the model as brightly. Each draw counts alike, so that a vast floor doesn't outvote
 * what stands on it. */
static double falloff_factor(const plinth_scene *scene, const plinth_light *light) {
    const float *terms = light->attenuation;
    size_t step = scene->draw_count / MOST_DRAWS_MEASURED + 1;
    double sum = 0, count = 0;
    for (size_t i = 0; (terms[0] != 0 || terms[1] != 0) && i < scene->draw_count; i += step) {
        double distance = distance_to(&scene->draws[i]->bounds, light->position);
        double divisor = terms[0] + (terms[1] + terms[2] * distance) * distance;
        if (distance > 0 && divisor > 0) {
            sum += log(distance * distance / divisor);
            count++;
        }
    }
    double at_one = (double)terms[0] + terms[1] + terms[2];
    return count > 0 ? exp(sum / count) : at_one > 0 ? 1 / at_one : 1;
}

/* A colour ends at 1, so the intensity takes the rest. */
static pl_light_plan plan_light(pl_writer *writer, const plinth_light *light) {
    pl_load *load = writer->load;
    float excess = fmaxf(pl_brightest(light->color), 1);
    bool fades = light->type == PLINTH_LIGHT_POINT || light->type == PLINTH_LIGHT_SPOT;
    if (light->type == PLINTH_LIGHT_AMBIENT &&
        !(light->intensity * pl_brightest(light->color) > 0)) {
        return (pl_light_plan){.index = PL_NONE};
    }
    if (light->type == PLINTH_LIGHT_AMBIENT) {
        pl_warn(load, "ambient-light-changed", pl_whole_model(load),
                "an ambient light becomes four directional ones, as glTF has none");
    } else if (fades && (light->attenuation[0] != 0 || light->attenuation[1] != 0)) {
        pl_warn(load, "light-falloff-changed", pl_whole_model(load),
                "a light now fades with the square of the distance, as all do in glTF; it is as "
                "bright as before at the model");
    }
    return (pl_light_plan){
        writer->lights->count++, 1 / excess,
        pl_nearest_finite(excess * (fades ? falloff_factor(writer->scene, light) : 1))};
}

bool pl_plan_lights(pl_writer *writer) {
    const plinth_scene *scene = writer->scene;
    writer->lights = pl_scratch_record(
        writer->load, 1, sizeof(pl_lights) + scene->light_count * sizeof(pl_light_plan));
    for (size_t i = 0; writer->lights && i < scene->light_count; i++) {
        writer->lights->plans[i] = plan_light(writer, scene->lights[i]);
    }
    return !pl_failed(writer->load);
}

static void write_cone(pl_json_writer *json, const plinth_light *light) {
    float outer = fminf(fmaxf(light->outer_cone, PL_LEAST_ANGLE), PL_RIGHT_ANGLE);
    pl_json_begin_object(json, "spot");
    pl_json_put_float(json, "innerConeAngle",
                      light->inner_cone < outer ? fmaxf(light->inner_cone, 0)
                                                : outer - PL_LEAST_ANGLE);
    pl_json_put_float(json, "outerConeAngle", outer);
    pl_json_end_object(json);
}

static void write_light(pl_writer *writer, const plinth_light *light, const pl_light_plan *plan) {
    pl_json_writer *json = writer->json;
    plinth_light_type type =
        light->type == PLINTH_LIGHT_AMBIENT ? PLINTH_LIGHT_DIRECTIONAL : light->type;
    float color[3];
    for (size_t i = 0; i < 3; i++) {
        color[i] = fminf(fmaxf(light->color[i] * plan->color_factor, 0), 1);
    }
    pl_object object = pl_begin_item(writer, light->name);
    pl_json_put_string(json, "type", pl_light_type_name(type));
    pl_json_put_floats(json, "color", color, 3);
    pl_json_put_float(json, "intensity",
                      fminf(fmaxf(light->intensity * plan->intensity_factor, 0), FLT_MAX));
    if (light->range > 0 && type != PLINTH_LIGHT_DIRECTIONAL) {
        pl_json_put_float(json, "range", light->range);
    }
    if (type == PLINTH_LIGHT_SPOT) {
        write_cone(json, light);
    }
    pl_end_with_text(&object, light->extensions, light->extras);
}

void pl_write_lights(pl_object *root) {
    pl_writer *writer = root->writer;
    if (writer->lights->count == 0) {
        return;
    }
    pl_begin_extension(root, "KHR_lights_punctual");
    pl_json_begin_array(writer->json, "lights");
    for (size_t i = 0; i < writer->scene->light_count; i++) {
        if (writer->lights->plans[i].index != PL_NONE) {
            write_light(writer, writer->scene->lights[i], &writer->lights->plans[i]);
        }
    }
    pl_json_end_array(writer->json);
    pl_json_end_object(writer->json);
}
