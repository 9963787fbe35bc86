/* Exporters agree on no unit of light, so this meters it as a photographer would: it measures what
 * arrives at points all over the model, and exposes for the brightest but a few. */
#include "renderer/lighting.h"

#include "base/compiler.h"
#include "inspect/posed.h"
#include "scene/material_forms.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_METERED_KEYS = 256
};

static const double metered_percentile = 0.95;
static const double metered_brightness = 0.9;

/* ---- Where to measure ------------------------------------------------------------------------ */

/* From 0 to 1. Multiples of an irrational step spread evenly, and never repeat. */
static double spread(size_t index, double step) {
    return fmod(0.5 + (double)index * step, 1);
}

static pl_vector place_probe(const plinth_draw *draw, const posed_reader *reader, size_t index) {
    size_t corner =
        (size_t)(spread(index, 0.8191725134) * (double)pl_part_corner_count(draw->part));
    if (draw->topology != PLINTH_TRIANGLES) {
        return posed_position(reader, pl_corner_vertex(draw->part, corner));
    }
    double away = sqrt(spread(index, 0.6710436067));
    double across = spread(index, 0.5497004779);
    const double weights[3] = {1 - away, away * across, away * (1 - across)};
    pl_vector point = {0, 0, 0};
    for (size_t i = 0; i < 3; i++) {
        size_t vertex = pl_corner_vertex(draw->part, corner - corner % 3 + i);
        point = pl_plus(point, pl_scaled(posed_position(reader, vertex), weights[i]));
    }
    return point;
}

/* Every draw gets as many, so that a vast floor doesn't outvote what stands on it. */
static void place_probes(const plinth_scene *scene, const plinth_pose *rest, pl_vector *probes) {
    uint64_t count = scene->draw_count > 0 ? scene->draw_count : pl_count_all_draws(scene);
    for (size_t i = 0; i < PROBE_COUNT;) {
        size_t index = (size_t)(i * count / PROBE_COUNT);
        posed_reader reader;
        open_posed(&reader, scene->draws[index], rest);
        for (; i * count / PROBE_COUNT == index; i++) {
            probes[i] = place_probe(scene->draws[index], &reader, i);
        }
        close_posed(&reader);
    }
}

/* ---- What arrives there, as lights.glsl has it ----------------------------------------------- */

/* A spot's share at some cosine from its axis is the square of scale * cosine + offset. */
typedef struct cone {
    double scale, offset;
} cone;

static cone cone_of(const plinth_light *light) {
    if (light->type != PLINTH_LIGHT_SPOT) {
        return (cone){0, 1};
    }
    double edge = cosf(light->outer_cone);
    double scale = 1 / fmax(cosf(light->inner_cone) - edge, 1e-4);
    return (cone){scale, -edge * scale};
}

static double illuminance(const plinth_light *light, const pl_vector *point) {
    double strength = fmax(light->intensity * pl_brightest(light->color), 0);
    if (light->type == PLINTH_LIGHT_DIRECTIONAL) {
        return strength;
    }
    pl_vector offset = pl_minus(*point, pl_vector_at(light->position, 0));
    double square = pl_dot(offset, offset);
    double along = pl_dot(offset, pl_vector_at(light->direction, 0));
    double distance = sqrt(square);
    const float *terms = light->attenuation;
    double divisor = terms[0] + terms[1] * distance + terms[2] * square;
    if (distance == 0 || divisor <= 0) {
        return 0;
    }
    cone spot = cone_of(light);
    double in_cone = fmax(0, fmin(spot.scale * along / distance + spot.offset, 1));
    double in_range = light->range > 0 ? fmax(1 - pow(distance / light->range, 4), 0) : 1;
    return strength * in_cone * in_cone * in_range / divisor;
}

/* ---- Metering -------------------------------------------------------------------------------- */

/* `strengths` go with the lamps, and fall. The weakest drops off the end. */
static void rank_lamp(lighting *lights, double strengths[MAX_LAMPS], const plinth_light *lamp,
                      double strength) {
    size_t place = lights->lamp_count;
    for (; place > 0 && strengths[place - 1] < strength; place--) {
        if (place < MAX_LAMPS) {
            strengths[place] = strengths[place - 1];
            lights->lamps[place] = lights->lamps[place - 1];
        }
    }
    if (place < MAX_LAMPS) {
        strengths[place] = strength;
        lights->lamps[place] = lamp;
    }
    lights->lamp_count += lights->lamp_count < MAX_LAMPS;
}

static void choose_lights(lighting *lights, const light_meter *meter, const plinth_pose *pose) {
    const plinth_scene *scene = meter->scene;
    const pl_vector *probes = meter->probes;
    double strengths[MAX_LAMPS] = {0};
    for (size_t i = 0; i < scene->light_count; i++) {
        const plinth_light *light =
            pose ? plinth_pose_light(pose, scene->lights[i]) : scene->lights[i];
        if (!(pose ? plinth_pose_visible(pose, light->node) : light->node->visible)) {
            continue;
        }
        if (light->type == PLINTH_LIGHT_AMBIENT) {
            for (size_t channel = 0; channel < 3; channel++) {
                lights->ambient[channel] +=
                    fmax((double)light->intensity * light->color[channel], 0);
            }
            continue;
        }
        double strength = 0;
        for (size_t p = 0; p < PROBE_COUNT; p++) {
            strength += illuminance(light, &probes[p]);
        }
        if (light->intensity > 0 && pl_brightest(light->color) > 0) {
            rank_lamp(lights, strengths, light, strength);
        }
    }
}

static int compare_readings(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

static double find_exposure(const lighting *lights, const pl_vector *probes) {
    double readings[PROBE_COUNT];
    size_t count = 0;
    for (size_t p = 0; p < PROBE_COUNT; p++) {
        readings[count] = 0;
        for (size_t i = 0; i < lights->lamp_count; i++) {
            readings[count] += illuminance(lights->lamps[i], &probes[p]);
        }
        count += readings[count] > 0;
    }
    qsort(readings, count, sizeof *readings, compare_readings);
    double level = fmax(fmax(lights->ambient[0], lights->ambient[1]), lights->ambient[2]);
    level += count > 0 ? readings[(size_t)(metered_percentile * (double)count)] : 0;
    return level > 0 ? metered_brightness / level : 0;
}

static bool changes_lights(const plinth_track *track) {
    return track->property == PLINTH_PROPERTY_LIGHT ||
           track->property == PLINTH_PROPERTY_VISIBILITY;
}

/* For lights that are all off at rest: the exposure for the brightest of a track's keys. */
static void meter_keys(light_meter *meter, const plinth_animation *clip, const plinth_track *track,
                       plinth_pose *pose, size_t *keys_left) {
    size_t count = PL_MIN(PL_MIN(track->key_count, MOST_METERED_KEYS / 8), *keys_left);
    *keys_left -= count;
    for (size_t i = 0; i < count; i++) {
        size_t key = count > 1 ? i * (track->key_count - 1) / (count - 1) : 0;
        plinth_pose_sample(pose, clip, track->times[key]);
        lighting lights = {0};
        choose_lights(&lights, meter, pose);
        double exposure = find_exposure(&lights, meter->probes);
        if (exposure > 0 && (meter->at_rest.exposure == 0 || exposure < meter->at_rest.exposure)) {
            meter->at_rest.exposure = exposure;
        }
    }
}

void meter_lights(light_meter *meter, const plinth_scene *scene, plinth_pose *pose) {
    *meter = (light_meter){.scene = scene};
    if (scene->light_count == 0 || pl_count_all_draws(scene) == 0) {
        return;
    }
    place_probes(scene, pose, meter->probes);
    choose_lights(&meter->at_rest, meter, NULL);
    meter->at_rest.exposure = find_exposure(&meter->at_rest, meter->probes);
    size_t keys_left = meter->at_rest.exposure > 0 ? 0 : MOST_METERED_KEYS;
    for (size_t i = 0; i < scene->animation_count; i++) {
        const plinth_animation *clip = scene->animations[i];
        for (size_t k = 0; k < clip->value_track_count; k++) {
            if (changes_lights(clip->value_tracks[k])) {
                meter->is_animated = true;
                meter_keys(meter, clip, clip->value_tracks[k], pose, &keys_left);
            }
        }
    }
}

lighting lights_in_pose(const light_meter *meter, const plinth_pose *pose) {
    if (!pose || !meter->is_animated) {
        return meter->at_rest;
    }
    lighting lights = {.exposure = meter->at_rest.exposure};
    choose_lights(&lights, meter, pose);
    return lights;
}

/* ---- Uniforms -------------------------------------------------------------------------------- */

static float capped(double value) {
    return (float)fmin(value, 1e30);
}

static GLint lamp_uniform(const shader_program *program, size_t index, const char *member) {
    char name[64];
    snprintf(name, sizeof name, "lamps[%zu].%s", index, member);
    return uniform(program, name);
}

/* The strength goes into the attenuation, where it cancels the scene's scale while in double. */
static void use_lamp(const shader_program *program, size_t index, const lighting *lights,
                     const plinth_pose *pose, const projection *lens) {
    const plinth_light *lamp =
        pose ? plinth_pose_light(pose, lights->lamps[index]) : lights->lamps[index];
    double peak = pl_brightest(lamp->color);
    double strength = lights->exposure * lamp->intensity * peak;
    float color[3];
    float axis[3];
    float place[4] = {0};
    float attenuation[3] = {capped(1 / strength), 0, 0};
    direction_to_view(lens, lamp->direction, axis);
    for (size_t i = 0; i < 3; i++) {
        color[i] = (float)fmax(lamp->color[i] / peak, 0);
        place[i] = -axis[i];
    }
    double per_range = 0;
    if (lamp->type != PLINTH_LIGHT_DIRECTIONAL) {
        point_to_view(lens, lamp->position, place);
        place[3] = 1;
        per_range = lamp->range > 0 ? 1 / (lamp->range * lens->scale) : 0;
        for (size_t i = 0; i < 3; i++) {
            attenuation[i] = capped(lamp->attenuation[i] / strength / pow(lens->scale, (double)i));
        }
    }
    cone spot = cone_of(lamp);
    glUniform4fv(lamp_uniform(program, index, "place"), 1, place);
    glUniform3fv(lamp_uniform(program, index, "axis"), 1, axis);
    glUniform3fv(lamp_uniform(program, index, "color"), 1, color);
    glUniform3fv(lamp_uniform(program, index, "attenuation"), 1, attenuation);
    glUniform1f(lamp_uniform(program, index, "per_range"), capped(per_range));
    glUniform2f(lamp_uniform(program, index, "cone"), (float)spot.scale, (float)spot.offset);
}

void use_lights(const shader_program *program, const lighting *lights, const plinth_pose *pose,
                const projection *lens) {
    float ambient[3];
    for (size_t i = 0; i < 3; i++) {
        ambient[i] = (float)(lights->exposure * lights->ambient[i]);
    }
    glUniform3fv(uniform(program, "scene_ambient"), 1, ambient);
    glUniform1i(uniform(program, "lamp_count"), (GLint)lights->lamp_count);
    for (size_t i = 0; i < lights->lamp_count; i++) {
        use_lamp(program, i, lights, pose, lens);
    }
}
