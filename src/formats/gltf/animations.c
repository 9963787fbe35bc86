/* Turns each animation channel into tracks, with its keys in order. */
#include "formats/gltf/geometry/geometry.h"
#include "formats/gltf/metadata.h"
#include "formats/gltf/stages.h"
#include "formats/gltf/targets.h"
#include "scene/rigs.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define PROPERTY_COUNT (PLINTH_PROPERTY_MORPH_WEIGHTS + 1)

typedef struct timed_key {
    float time;
    size_t place; /* in the file */
} timed_key;

/* An accessor of times, which many tracks may share. */
typedef struct timeline {
    const float *times;
    size_t count, stated_count;
    const timed_key *order; /* NULL unless the times had to be repaired */
} timeline;

typedef struct animator {
    pl_gltf *gltf;
    timeline *timelines; /* for each accessor */
    uint32_t *claims;    /* for each property of each node, the last animation to move it, plus 1 */
    uint32_t animation;
    pl_json_list samplers;
    pl_table value_claims; /* the same for value tracks */
    pl_channel_targets targets;
} animator;

/* ---- Times --------------------------------------------------------------------------------- */

static int compare_keys(const void *left, const void *right) {
    const timed_key *a = left;
    const timed_key *b = right;
    return a->time != b->time ? PL_COMPARE(a->time, b->time) : PL_COMPARE(a->place, b->place);
}

/* Two keys at one time make a jump, which is kept by moving the second on as little as can be. */
static bool repair_times(pl_load *load, float *times, timeline *line) {
    timed_key *keys = pl_scratch_record(load, line->count, sizeof *keys);
    if (!keys) {
        return false;
    }
    for (size_t i = 0; i < line->count; i++) {
        keys[i] = (timed_key){times[i], i};
    }
    qsort(keys, line->count, sizeof *keys, compare_keys);
    times[0] = keys[0].time;
    size_t count = 1;
    for (; count < line->count && times[count - 1] < FLT_MAX; count++) {
        float least = PL_MAX(nextafterf(times[count - 1], FLT_MAX), times[count - 1] + FLT_MIN);
        times[count] = PL_MAX(keys[count].time, least);
    }
    line->count = count;
    line->order = keys;
    return true;
}

static bool read_timeline(pl_gltf *gltf, uint32_t accessor, timeline *line) {
    float *times = NULL;
    if (!pl_gltf_read_floats(gltf, accessor, 1, &times, &line->stated_count)) {
        return false;
    }
    line->count = line->stated_count;
    size_t rising = 1;
    while (rising < line->count && times[rising] > times[rising - 1]) {
        rising++;
    }
    if (rising < line->count &&
        (!repair_times(gltf->load, times, line) ||
         !pl_warn(gltf->load, "unsorted-keys",
                  pl_json_place(pl_json_item(&gltf->accessors, accessor)),
                  "an animation's times don't rise, so its keys were sorted and moved apart"))) {
        return false;
    }
    line->times = pl_publish_items(gltf->load, times, line->count, sizeof *times);
    pl_release(gltf->load, times);
    return line->times != NULL;
}

/* ---- Tracks -------------------------------------------------------------------------------- */

/* `track` has the channel's values, of which the target may want only some, or in another order. */
static bool add_track(pl_builder *builder, plinth_track track, const pl_channel_target *target,
                      const timeline *line) {
    if (!line->order && target->stated_width == track.width && target->factor == 1) {
        return pl_add_track(builder, &track);
    }
    size_t per_key = pl_values_per_key(&track);
    float *values = pl_allocate(builder->load, line->count * per_key, track.width * sizeof(float));
    for (size_t i = 0; values && i < line->count * per_key; i++) {
        size_t place = line->order ? line->order[i / per_key].place * per_key + i % per_key : i;
        for (size_t k = 0; k < track.width; k++) {
            float value =
                track.values[place * target->stated_width + target->first + k] * target->factor;
            values[i * track.width + k] = pl_clamp_to_range(value, PL_ANY_NUMBER);
        }
    }
    track.values = values;
    bool ok = values && pl_add_track(builder, &track);
    pl_release(builder->load, values);
    return ok;
}

static plinth_interpolation interpolation_of(pl_json sampler) {
    pl_json name = pl_json_get(sampler, "interpolation");
    return pl_json_is(name, "STEP")          ? PLINTH_INTERPOLATION_STEP
           : pl_json_is(name, "CUBICSPLINE") ? PLINTH_INTERPOLATION_CUBIC
                                             : PLINTH_INTERPOLATION_LINEAR;
}

static bool read_index(pl_json owner, const char *key, const pl_json_list *list, uint32_t *index) {
    return pl_json_require(owner, key) && pl_json_index(owner, key, list, index);
}

static bool read_keys(animator *at, pl_json channel, const pl_channel_target *target) {
    plinth_track track = target->track;
    pl_gltf *gltf = at->gltf;
    uint32_t index = 0, input = 0, output = 0;
    if (!read_index(channel, "sampler", &at->samplers, &index)) {
        return false;
    }
    pl_json sampler = pl_json_item(&at->samplers, index);
    /* Morph weights are stored one by one. */
    uint32_t stored = track.property == PLINTH_PROPERTY_MORPH_WEIGHTS ? 1 : target->stated_width;
    float *values = NULL;
    size_t count = 0;
    if (!pl_gltf_keep_metadata(gltf, channel, &track.channel_metadata) ||
        !pl_gltf_keep_metadata(gltf, sampler, &track.sampler_metadata) ||
        !read_index(sampler, "input", &gltf->accessors, &input) ||
        !read_index(sampler, "output", &gltf->accessors, &output) ||
        (!at->timelines[input].times && !read_timeline(gltf, input, &at->timelines[input])) ||
        !pl_gltf_read_floats(gltf, output, stored, &values, &count)) {
        return false;
    }
    const timeline *line = &at->timelines[input];
    track.interpolation = interpolation_of(sampler);
    if (track.property == PLINTH_PROPERTY_VISIBILITY) {
        track.interpolation = PLINTH_INTERPOLATION_STEP;
    }
    track.times = line->times;
    track.key_count = line->count;
    track.values = values;
    uint64_t needed =
        (uint64_t)line->stated_count * pl_values_per_key(&track) * target->stated_width;
    bool ok = needed > 0 && needed == (uint64_t)count * stored
                  ? add_track(gltf->builder, track, target, line)
                  : pl_gltf_skip_channel(channel, "its values and times differ in number");
    pl_release(gltf->load, values);
    return ok;
}

/* NULL if the load failed. */
static uint32_t *find_claim(animator *at, const plinth_track *track) {
    if (track->property < PROPERTY_COUNT) {
        return &at->claims[track->node->index * PROPERTY_COUNT + track->property];
    }
    const size_t key[] = {track->node ? track->node->index : track->material->index, track->slot,
                          track->field ? track->field->offset : track->morph_target};
    return pl_table_place(at->gltf->load, &at->value_claims, track->property,
                          (pl_span){(const char *)key, sizeof key});
}

static bool read_channel(animator *at, pl_json channel) {
    bool ok = pl_gltf_find_targets(at->gltf, channel, &at->targets);
    for (size_t i = 0; ok && i < at->targets.count; i++) {
        uint32_t *claim = find_claim(at, &at->targets.items[i].track);
        if (!claim || *claim == at->animation + 1) {
            return claim && pl_gltf_skip_channel(channel, "an earlier one moves the same property");
        }
        *claim = at->animation + 1;
        ok = read_keys(at, channel, &at->targets.items[i]);
    }
    return ok && !pl_failed(at->gltf->load);
}

static bool read_animation(animator *at) {
    pl_json stated = pl_json_item(&at->gltf->animations, at->animation);
    pl_json_list channels;
    pl_span name;
    plinth_animation *animation =
        pl_gltf_name(stated, &name) ? pl_add_animation(at->gltf->builder, name) : NULL;
    bool ok = animation &&
              pl_gltf_keep_text(at->gltf, stated, &animation->extras, &animation->extensions) &&
              pl_json_list_of(stated, "samplers", &at->samplers) &&
              pl_json_list_of(stated, "channels", &channels);
    for (uint32_t i = 0; ok && i < channels.count; i++) {
        ok = read_channel(at, pl_json_item(&channels, i));
    }
    return ok;
}

bool pl_gltf_read_animations(pl_gltf *gltf) {
    if (gltf->animations.count == 0) {
        return true;
    }
    animator at = {
        .gltf = gltf,
        .timelines = pl_allocate_zeroed(gltf->load, gltf->accessors.count, sizeof(timeline)),
        .claims =
            pl_allocate_zeroed(gltf->load, gltf->nodes.count, PROPERTY_COUNT * sizeof(uint32_t))};
    bool ok = at.timelines && at.claims;
    for (; ok && at.animation < gltf->animations.count; at.animation++) {
        ok = read_animation(&at);
    }
    pl_release(gltf->load, at.timelines);
    pl_release(gltf->load, at.claims);
    pl_release(gltf->load, at.targets.items);
    return ok;
}
