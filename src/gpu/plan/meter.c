/* Exporters agree on no unit of light, so this meters it as a photographer would: it measures what
 * arrives at points all over the model, and exposes for the brightest but a few. */
#include "meter.h"

#include "scene/material_forms.h"
#include "scene/positions.h"
#include "scene/shown.h"

#include <stdlib.h>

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

static pl_vector place_probe(const plinth_draw *draw, const pl_positions *reader, size_t index) {
    size_t corner =
        (size_t)(spread(index, 0.8191725134) * (double)pl_part_corner_count(draw->part));
    if (draw->topology != PLINTH_TRIANGLES) {
        return pl_position_at(reader, pl_corner_vertex(draw->part, corner));
    }
    double away = sqrt(spread(index, 0.6710436067));
    double across = spread(index, 0.5497004779);
    const double weights[3] = {1 - away, away * across, away * (1 - across)};
    pl_vector point = {0, 0, 0};
    for (size_t i = 0; i < 3; i++) {
        size_t vertex = pl_corner_vertex(draw->part, corner - corner % 3 + i);
        point = pl_plus(point, pl_scaled(pl_position_at(reader, vertex), weights[i]));
    }
    return point;
}

/* Every draw gets as many, so that a vast floor doesn't outvote what stands on it. */
static void place_probes(const plinth_scene *scene, const plinth_pose *rest, float *room,
                         pl_vector *probes) {
    uint64_t count = scene->draw_count > 0 ? scene->draw_count : pl_count_all_draws(scene);
    for (size_t i = 0; i < PL_GPU_PROBE_COUNT;) {
        size_t index = (size_t)(i * count / PL_GPU_PROBE_COUNT);
        const plinth_draw *draw = scene->draws[index];
        pl_positions reader = pl_open_positions(draw, rest, room);
        for (; i * count / PL_GPU_PROBE_COUNT == index; i++) {
            probes[i] = place_probe(draw, &reader, i);
        }
    }
}

/* ---- What arrives there, as lamps.glsl has it ------------------------------------------------ */

pl_gpu_cone pl_gpu_cone_of(const plinth_light *light) {
    if (light->type != PLINTH_LIGHT_SPOT) {
        return (pl_gpu_cone){0, 1};
    }
    double edge = cos((double)light->outer_cone);
    double scale = 1 / fmax(cos((double)light->inner_cone) - edge, 1e-4);
    return (pl_gpu_cone){scale, -edge * scale};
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
    pl_gpu_cone spot = pl_gpu_cone_of(light);
    double in_cone = fmax(0, fmin(spot.scale * along / distance + spot.offset, 1));
    double in_range = light->range > 0 ? fmax(1 - pow(distance / light->range, 4), 0) : 1;
    return strength * in_cone * in_cone * in_range / divisor;
}

/* ---- Metering -------------------------------------------------------------------------------- */

/* `strengths` go with the lamps, and fall. The weakest drops off the end. */
static void rank_lamp(pl_gpu_lighting *lights, double strengths[PL_GPU_MOST_LAMPS],
                      const plinth_light *lamp, double strength) {
    size_t place = lights->lamp_count;
    for (; place > 0 && strengths[place - 1] < strength; place--) {
        if (place < PL_GPU_MOST_LAMPS) {
            strengths[place] = strengths[place - 1];
            lights->lamps[place] = lights->lamps[place - 1];
        }
    }
    if (place < PL_GPU_MOST_LAMPS) {
        strengths[place] = strength;
        lights->lamps[place] = lamp;
    }
    lights->lamp_count += lights->lamp_count < PL_GPU_MOST_LAMPS;
}

static void choose_lights(pl_gpu_lighting *lights, const pl_gpu_meter *meter,
                          const plinth_pose *pose) {
    const plinth_scene *scene = meter->scene;
    const pl_vector *probes = meter->probes;
    double strengths[PL_GPU_MOST_LAMPS] = {0};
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
        for (size_t p = 0; p < PL_GPU_PROBE_COUNT; p++) {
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
    return PL_COMPARE(a, b);
}

static double find_exposure(const pl_gpu_lighting *lights, const pl_vector *probes) {
    double readings[PL_GPU_PROBE_COUNT];
    size_t count = 0;
    for (size_t p = 0; p < PL_GPU_PROBE_COUNT; p++) {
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
static void meter_keys(pl_gpu_meter *meter, const plinth_animation *clip, const plinth_track *track,
                       plinth_pose *pose, size_t *keys_left) {
    size_t count = PL_MIN(PL_MIN(track->key_count, MOST_METERED_KEYS / 8), *keys_left);
    *keys_left -= count;
    for (size_t i = 0; i < count; i++) {
        size_t key = count > 1 ? i * (track->key_count - 1) / (count - 1) : 0;
        plinth_pose_sample(pose, clip, track->times[key]);
        pl_gpu_lighting lights = {0};
        choose_lights(&lights, meter, pose);
        double exposure = find_exposure(&lights, meter->probes);
        if (exposure > 0 && (meter->at_rest.exposure == 0 || exposure < meter->at_rest.exposure)) {
            meter->at_rest.exposure = exposure;
        }
    }
}

void pl_gpu_meter_lights(pl_gpu_meter *meter, const plinth_scene *scene, plinth_pose *pose,
                         float *room) {
    *meter = (pl_gpu_meter){.scene = scene};
    if (scene->light_count == 0 || pl_count_all_draws(scene) == 0) {
        return;
    }
    place_probes(scene, pose, room, meter->probes);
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
    if (pose) {
        plinth_pose_sample(pose, NULL, 0);
    }
}

pl_gpu_lighting pl_gpu_lights_in_pose(const pl_gpu_meter *meter, const plinth_pose *pose) {
    if (!pose || !meter->is_animated) {
        return meter->at_rest;
    }
    pl_gpu_lighting lights = {.exposure = meter->at_rest.exposure};
    choose_lights(&lights, meter, pose);
    return lights;
}
