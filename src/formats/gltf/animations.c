#include "formats/gltf/geometry/geometry.h"
#include "formats/gltf/stages.h"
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
} animator;

static bool skip_channel(const animator *at, pl_json channel, const char *why) {
    return pl_warn(at->gltf->load, "skipped-channel", pl_json_place(channel),
                   "an animation channel is left out: %s", why);
}

/* ---- Times --------------------------------------------------------------------------------- */

static int compare_keys(const void *left, const void *right) {
    const timed_key *a = left;
    const timed_key *b = right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->place > b->place) - (a->place < b->place);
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

static bool add_in_order(pl_builder *builder, plinth_track track, const timeline *line) {
    if (!line->order) {
        return pl_add_track(builder, &track);
    }
    size_t key_width = pl_values_per_key(&track) * track.width;
    float *sorted = pl_allocate(builder->load, line->count, key_width * sizeof(float));
    if (!sorted) {
        return false;
    }
    for (size_t i = 0; i < line->count; i++) {
        memcpy(sorted + i * key_width, track.values + line->order[i].place * key_width,
               key_width * sizeof(float));
    }
    track.values = sorted;
    bool ok = pl_add_track(builder, &track);
    pl_release(builder->load, sorted);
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

/* `track` has its node, property and width. */
static bool read_keys(animator *at, pl_json channel, plinth_track track) {
    pl_gltf *gltf = at->gltf;
    uint32_t index = 0, input = 0, output = 0;
    if (!read_index(channel, "sampler", &at->samplers, &index)) {
        return false;
    }
    pl_json sampler = pl_json_item(&at->samplers, index);
    /* Morph weights are stored one by one. */
    uint32_t stored = track.property == PLINTH_PROPERTY_MORPH_WEIGHTS ? 1 : (uint32_t)track.width;
    float *values = NULL;
    size_t count = 0;
    if (!read_index(sampler, "input", &gltf->accessors, &input) ||
        !read_index(sampler, "output", &gltf->accessors, &output) ||
        (!at->timelines[input].times && !read_timeline(gltf, input, &at->timelines[input])) ||
        !pl_gltf_read_floats(gltf, output, stored, &values, &count)) {
        return false;
    }
    const timeline *line = &at->timelines[input];
    track.interpolation = interpolation_of(sampler);
    track.times = line->times;
    track.key_count = line->count;
    track.values = values;
    uint64_t needed = (uint64_t)line->stated_count * pl_values_per_key(&track) * track.width;
    bool ok = needed > 0 && needed == (uint64_t)count * stored
                  ? add_in_order(gltf->builder, track, line)
                  : skip_channel(at, channel, "its values and times differ in number");
    pl_release(gltf->load, values);
    return ok;
}

/* The width is 0 if the node has no such property. */
static plinth_track aim_track(const plinth_node *node, pl_json path) {
    plinth_track track = {.node = node};
    if (pl_json_is(path, "translation") || pl_json_is(path, "scale")) {
        track.property =
            pl_json_is(path, "scale") ? PLINTH_PROPERTY_SCALE : PLINTH_PROPERTY_TRANSLATION;
        track.width = 3;
    } else if (pl_json_is(path, "rotation")) {
        track.property = PLINTH_PROPERTY_ROTATION;
        track.width = 4;
    } else if (pl_json_is(path, "weights") && node->mesh) {
        track.property = PLINTH_PROPERTY_MORPH_WEIGHTS;
        track.width = node->mesh->morph_count;
    }
    return track;
}

static bool read_channel(animator *at, pl_json channel) {
    pl_gltf *gltf = at->gltf;
    pl_json target;
    uint32_t node = PL_NONE;
    if (!pl_json_object(channel, "target", &target) ||
        !pl_json_index(target, "node", &gltf->nodes, &node)) {
        return false;
    }
    if (node == PL_NONE) {
        return skip_channel(at, channel, "it moves something else than a node");
    }
    if (!gltf->made_nodes[node]) {
        return true; /* it belongs to another scene */
    }
    plinth_track track = aim_track(gltf->made_nodes[node], pl_json_get(target, "path"));
    if (track.width == 0) {
        return skip_channel(at, channel, "its node has no such property");
    }
    uint32_t *claim = &at->claims[(size_t)node * PROPERTY_COUNT + track.property];
    if (*claim == at->animation + 1) {
        return skip_channel(at, channel, "an earlier one moves the same property");
    }
    *claim = at->animation + 1;
    return read_keys(at, channel, track);
}

static bool read_animation(animator *at) {
    pl_json stated = pl_json_item(&at->gltf->animations, at->animation);
    pl_json_list channels;
    pl_span name;
    plinth_animation *animation =
        pl_gltf_name(stated, &name) ? pl_add_animation(at->gltf->builder, name) : NULL;
    bool ok = animation && pl_json_text(stated, "extras", &animation->extras) &&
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
    return ok;
}
