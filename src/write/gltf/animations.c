/* glTF's animations. A track follows its property to whichever nodes or materials have it now, so
 * it may make several channels. Value tracks go through KHR_animation_pointer. */
#include "scene/animatable.h"
#include "scene/type_names.h"
#include "write/cook/cook.h"
#include "write/gltf/document.h"
#include "write/gltf/hierarchy.h"
#include "write/gltf/keyframes.h"
#include "write/gltf/lights.h"
#include "write/images/maps.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct channel {
    uint32_t sampler;
    uint32_t node; /* PL_NONE if the path is a JSON pointer */
    const char *path;
    const plinth_metadata *metadata;
} channel;

/* Those of one animation. A track's channels are listed first, and its sampler if there are any. */
typedef struct animator {
    pl_writer *writer;
    PL_ARRAY(channel) channels;
    PL_ARRAY(pl_sampler) samplers;
    pl_table samplers_by_keys;
    const plinth_track *track;
    const pl_cooked_track *next_cooked;    /* for the next of the animations' `tracks`, or NULL */
    float factor;                          /* from its values to glTF's */
    const plinth_track *(*base_colors)[2]; /* for each material, its colour's and its opacity's */
} animator;

static void add_channel(animator *at, size_t node, const char *path) {
    (void)PL_APPEND(
        at->writer->load, &at->channels,
        (channel){(uint32_t)at->samplers.count, (uint32_t)node, path, at->track->channel_metadata});
}

PL_PRINTF(2, 3) static void add_pointer(animator *at, const char *format, ...) {
    char pointer[2 * sizeof(pl_json_pointer)];
    va_list values;
    va_start(values, format);
    vsnprintf(pointer, sizeof pointer, format, values);
    va_end(values);
    add_channel(at, PL_NONE, pl_scratch_string(at->writer->load, pl_span_of(pointer)));
}

/* ---- Where a track goes -------------------------------------------------------------------- */

static void aim_at_weights(animator *at, const pl_node_places *places) {
    const plinth_track *track = at->track;
    for (size_t i = places->first_holder; i < places->holder_end; i++) {
        if (at->writer->hierarchy->nodes.items[i].has_mesh &&
            track->property == PLINTH_PROPERTY_MORPH_WEIGHTS) {
            add_channel(at, i, "weights");
        } else if (at->writer->hierarchy->nodes.items[i].has_mesh) {
            add_pointer(at, "/nodes/%lu/weights/%lu", (unsigned long)pl_node_number(at->writer, i),
                        (unsigned long)track->morph_target);
        }
    }
}

static void aim_at_light(animator *at) {
    const plinth_track *track = at->track;
    const pl_light_plan *plan = &at->writer->lights->plans[track->node->light->index];
    at->factor = PL_TRACK_CHANGES(track, PLINTH_PROPERTY_LIGHT, plinth_light, intensity)
                     ? plan->intensity_factor
                 : PL_TRACK_CHANGES(track, PLINTH_PROPERTY_LIGHT, plinth_light, color)
                     ? plan->color_factor
                     : 1;
    if (plan->index != PL_NONE) {
        add_pointer(at, "/extensions/KHR_lights_punctual/lights/%lu/%s", (unsigned long)plan->index,
                    pl_animatable_of(track)->gltf_path);
    }
}

static void aim_at_node(animator *at) {
    const plinth_track *track = at->track;
    const pl_hierarchy *tree = at->writer->hierarchy;
    const pl_node_places *places = &tree->places[track->node->index];
    const plinth_camera *camera = track->node->camera;
    switch (track->property) {
    case PLINTH_PROPERTY_TRANSLATION: add_channel(at, places->outer, "translation"); break;
    case PLINTH_PROPERTY_OUTER_SCALE: add_channel(at, places->outer, "scale"); break;
    case PLINTH_PROPERTY_ROTATION: add_channel(at, track->node->index, "rotation"); break;
    case PLINTH_PROPERTY_SCALE: add_channel(at, track->node->index, "scale"); break;
    case PLINTH_PROPERTY_LIGHT: aim_at_light(at); break;
    case PLINTH_PROPERTY_CAMERA:
        at->factor = 1 / pl_animatable_of(track)->per_gltf_unit;
        add_pointer(at, "/cameras/%zu/%s%s", camera->index, pl_projection_name(camera->projection),
                    pl_animatable_of(track)->gltf_path);
        break;
    case PLINTH_PROPERTY_VISIBILITY:
        for (size_t i = places->first_follower; i != PL_NONE;
             i = tree->nodes.items[i].next_follower) {
            add_pointer(at, "/nodes/%lu/extensions/KHR_node_visibility/visible",
                        (unsigned long)pl_node_number(at->writer, i));
        }
        break;
    default: aim_at_weights(at, places);
    }
}

/* 0 for a material's colour, 1 for its opacity, and otherwise -1. */
static int half_of_base_color(const plinth_track *track) {
    return PL_TRACK_CHANGES(track, PLINTH_PROPERTY_MATERIAL, plinth_material, diffuse)   ? 0
           : PL_TRACK_CHANGES(track, PLINTH_PROPERTY_MATERIAL, plinth_material, opacity) ? 1
                                                                                         : -1;
}

/* False if glTF has no such value. */
static bool aim_at_material(animator *at, size_t index) {
    const plinth_track *track = at->track;
    const pl_material_plan *plan = &at->writer->maps->materials.items[index];
    pl_json_pointer pointer;
    if (track->property == PLINTH_PROPERTY_MATERIAL) {
        const pl_material_value *value = half_of_base_color(track) >= 0
                                             ? PL_MATERIAL_VALUE(diffuse)
                                             : pl_material_value_at(track->field->offset);
        if (!pl_may_have_group(plan->material, value->group)) {
            return false;
        }
        pointer = pl_pointer_in_material(value->group, value->key, NULL);
    } else {
        const pl_material_slot *slot = &pl_material_slots[track->slot];
        const char *path = pl_animatable_of(track)->gltf_path;
        if (!pl_find_map(plan, track->slot) || plan->omitted_slots >> track->slot & 1) {
            return true; /* its map is another slot's too, or has had a warning of its own */
        }
        pointer = pl_pointer_in_material(slot->group, slot->key, path ? path : slot->strength_key);
    }
    add_pointer(at, "/materials/%zu/%s", index, pointer.text);
    return true;
}

/* In a compressed file, the channels of an animation share equal samplers. */
static void list_sampler(animator *at, const plinth_animation *animation, pl_sampler sampler,
                         size_t first_channel) {
    pl_load *load = at->writer->load;
    const uint64_t key[] = {sampler.input, sampler.output, sampler.interpolation,
                            (uintptr_t)sampler.metadata};
    uint32_t *equal = at->writer->cooking ? pl_table_place(load, &at->samplers_by_keys,
                                                           animation->index, PL_KEY_OF(key))
                                          : NULL;
    for (size_t i = first_channel; equal && *equal != PL_NONE && i < at->channels.count; i++) {
        at->channels.items[i].sampler = *equal;
    }
    if ((!equal || *equal == PL_NONE) && PL_APPEND(load, &at->samplers, sampler) && equal) {
        *equal = (uint32_t)at->samplers.count - 1;
    }
}

/* `cooked` has its keys, or is NULL. */
static void add_track(animator *at, const plinth_animation *animation, const plinth_track *track,
                      const pl_cooked_track *cooked) {
    pl_writer *writer = at->writer;
    size_t channels_before = at->channels.count;
    const plinth_track **halves =
        half_of_base_color(track) >= 0 ? at->base_colors[track->material->index] : NULL;
    at->track = track;
    at->factor = 1;
    if (!track->material) {
        aim_at_node(at);
    } else if (halves && !halves[0] && !halves[1]) {
        return; /* the other half took it along */
    } else if (!aim_at_material(at, track->material->index)) {
        pl_warn(writer->load, "track-left-out", pl_whole_model(writer->load),
                "the animation of a material's %s is left out: glTF has no place for it",
                track->field->name);
    } else if (writer->maps->materials.items[track->material->index].copy > 0) {
        aim_at_material(at, writer->maps->materials.items[track->material->index].copy);
    }
    if (at->channels.count > channels_before) {
        pl_sampler sampler = cooked   ? pl_add_cooked_sampler(writer, cooked)
                             : halves ? pl_add_base_color_sampler(writer, halves[0], halves[1])
                                      : pl_add_sampler(writer, track, at->factor);
        list_sampler(at, animation, sampler, channels_before);
    }
    if (halves) {
        halves[0] = halves[1] = NULL;
    }
}

static bool list_channels(animator *at, const plinth_animation *animation) {
    at->channels.count = at->samplers.count = 0;
    for (size_t i = 0; i < animation->value_track_count; i++) {
        const plinth_track *track = animation->value_tracks[i];
        int half = half_of_base_color(track);
        if (half >= 0) {
            at->base_colors[track->material->index][half] = track;
        }
    }
    for (size_t i = 0; i < animation->track_count; i++) {
        const pl_cooked_track *cooked = at->next_cooked ? at->next_cooked++ : NULL;
        if (!cooked || !cooked->is_at_rest) {
            add_track(at, animation, animation->tracks[i], cooked);
        }
    }
    for (size_t i = 0; i < animation->value_track_count; i++) {
        add_track(at, animation, animation->value_tracks[i], NULL);
    }
    return !pl_failed(at->writer->load);
}

/* ---- The JSON ------------------------------------------------------------------------------ */

static void write_channel(pl_writer *writer, const channel *listed) {
    pl_object object = pl_begin_item(writer, NULL), target = {.writer = writer};
    pl_json_put_integer(writer->json, "sampler", listed->sampler);
    pl_json_begin_object(writer->json, "target");
    if (listed->node != PL_NONE) {
        pl_json_put_integer(writer->json, "node", pl_node_number(writer, listed->node));
        pl_json_put_string(writer->json, "path", listed->path);
    } else {
        pl_json_put_string(writer->json, "path", "pointer");
        pl_begin_extension(&target, "KHR_animation_pointer");
        pl_json_put_string(writer->json, "pointer", listed->path);
        pl_json_end_object(writer->json);
    }
    pl_end_with_text(&target, NULL, NULL);
    pl_end_with_metadata(&object, listed->metadata);
}

static void write_sampler(pl_writer *writer, const pl_sampler *sampler) {
    static const char *const names[] = {[PLINTH_INTERPOLATION_LINEAR] = "LINEAR",
                                        [PLINTH_INTERPOLATION_STEP] = "STEP",
                                        [PLINTH_INTERPOLATION_CUBIC] = "CUBICSPLINE"};
    pl_object object = pl_begin_item(writer, NULL);
    pl_json_put_integer(writer->json, "input", sampler->input);
    pl_json_put_integer(writer->json, "output", sampler->output);
    if (sampler->interpolation != PLINTH_INTERPOLATION_LINEAR || !writer->cooking) {
        pl_json_put_string(writer->json, "interpolation", names[sampler->interpolation]);
    }
    pl_end_with_metadata(&object, sampler->metadata);
}

static void write_animation(const animator *at, const plinth_animation *animation) {
    pl_writer *writer = at->writer;
    pl_object object = pl_begin_item(writer, animation->name);
    pl_json_begin_array(writer->json, "channels");
    for (size_t i = 0; i < at->channels.count; i++) {
        write_channel(writer, &at->channels.items[i]);
    }
    pl_json_end_array(writer->json);
    pl_json_begin_array(writer->json, "samplers");
    for (size_t i = 0; i < at->samplers.count; i++) {
        write_sampler(writer, &at->samplers.items[i]);
    }
    pl_json_end_array(writer->json);
    pl_end_with_text(&object, animation->extensions, animation->extras);
}

void pl_write_animations(pl_writer *writer) {
    const plinth_scene *scene = writer->scene;
    animator at = {.writer = writer,
                   .next_cooked = writer->cooking ? writer->cooking->tracks.items : NULL,
                   .base_colors = pl_scratch_record(writer->load, scene->material_count,
                                                    sizeof *at.base_colors)};
    bool is_open = false;
    for (size_t i = 0;
         at.base_colors && i < scene->animation_count && list_channels(&at, scene->animations[i]);
         i++) {
        if (at.channels.count == 0) {
            pl_warn(writer->load, "animation-left-out", pl_whole_model(writer->load),
                    "an animation that moves nothing is left out: glTF forbids it");
            continue;
        }
        if (!is_open) {
            pl_json_begin_array(writer->json, "animations");
        }
        is_open = true;
        write_animation(&at, scene->animations[i]);
    }
    if (is_open) {
        pl_json_end_array(writer->json);
    }
}
