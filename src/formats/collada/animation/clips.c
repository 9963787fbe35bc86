/* An <animation> is only a folder of channels, and all of them play together on one timeline. So a
 * file has one animation, unless its <animation_clip>s name stretches of that timeline. */
#include "formats/collada/animation/clips.h"

#include "base/limits.h"
#include "formats/collada/animation/baking.h"
#include "mesh/sort.h"
#include "scene/rigs.h"
#include "text/number.h"

typedef PL_ARRAY(pl_dae_channel *) channel_list;

static bool has_earlier_subject(const void *channels, uint32_t a, uint32_t b) {
    pl_dae_channel *const *all = channels;
    return all[a]->first_subject < all[b]->first_subject;
}

/* Those with the same subjects are baked together. */
static bool bake_groups(pl_dae *dae, pl_dae_clip *clip, const channel_list *channels) {
    size_t count = channels->count;
    uint32_t *order = pl_allocate(dae->load, count, 2 * sizeof *order);
    pl_dae_channel **sorted = pl_allocate(dae->load, count, sizeof(void *));
    if (!order || !sorted) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
    }
    pl_sort(order, count, order + count, has_earlier_subject, channels->items);
    bool ok = true;
    for (size_t first = 0, i = 0; ok && i < count; i++) {
        sorted[i] = channels->items[order[i]];
        if (i + 1 == count || has_earlier_subject(channels->items, order[i], order[i + 1])) {
            ok = pl_dae_bake(dae, clip, sorted + first, i + 1 - first);
            first = i + 1;
        }
    }
    pl_release(dae->load, order);
    pl_release(dae->load, sorted);
    return ok;
}

static double time_in(const pl_xml_element *clip, const char *attribute, double fallback) {
    float time;
    return pl_parse_float(pl_dae_attribute(clip, attribute), &time) && fabsf(time) < FLT_MAX / 4
               ? time
               : fallback;
}

/* Where a clip's stated times hold none of its keys, they were meant for another timeline. */
static pl_dae_clip find_times(const pl_xml_element *stated, const channel_list *channels) {
    double first = INFINITY, last = -INFINITY;
    for (size_t i = 0; i < channels->count; i++) {
        const pl_dae_curve *curve = channels->items[i]->curve;
        first = fmin(first, curve->keys->time);
        last = fmax(last, curve->keys[curve->key_count - 1].time);
    }
    pl_dae_clip whole = {.start = fmin(first, 0), .end = last};
    pl_dae_clip own = {.start = time_in(stated, "start", whole.start),
                       .end = time_in(stated, "end", last)};
    own.end = own.end > own.start ? own.end : last;
    bool holds_keys =
        own.start <= own.end && own.end >= first && (own.start < last || first == last);
    return holds_keys ? own : whole;
}

static bool add_clip(pl_dae *dae, const pl_xml_element *stated, pl_span name,
                     const channel_list *channels) {
    if (channels->count == 0) {
        return true;
    }
    pl_dae_clip clip = find_times(stated, channels);
    for (size_t i = 0; i < channels->count; i++) {
        pl_dae_channel *channel = channels->items[i];
        const pl_dae_curve *curve = channel->curve;
        channel->is_played = true;
        if ((curve->goes_on_before && clip.start < curve->keys->time) ||
            (curve->goes_on_after && clip.end > curve->keys[curve->key_count - 1].time)) {
            PL_DAE_WARN(dae, "unsupported-animation", channel->element,
                        "a curve that should repeat or go on holds still outside its keys");
        }
    }
    plinth_animation *animation = pl_add_animation(dae->builder, name);
    if (!animation) {
        return false;
    }
    animation->duration = (float)(clip.end - clip.start);
    return bake_groups(dae, &clip, channels);
}

/* Adds the usable channels within an element. */
static bool list_channels(pl_dae *dae, const pl_xml_element *root, channel_list *channels) {
    for (const pl_xml_element *at = root; at; at = pl_dae_next_within(root, at)) {
        if (pl_dae_is(at, "channel") && at->user && !PL_APPEND(dae->load, channels, at->user)) {
            return false;
        }
    }
    return pl_count_effort(dae->load, pl_dae_cost_of(root));
}

/* A clip that names no animations is a stretch of them all. */
static bool add_stated_clip(pl_dae *dae, const pl_xml_element *clip, const channel_list *all) {
    if (!pl_xml_child(clip, "instance_animation")) {
        return add_clip(dae, clip, pl_dae_name(clip), all);
    }
    channel_list own = {0};
    bool ok = true;
    PL_XML_EACH(instance, clip, "instance_animation") {
        ok = ok && list_channels(dae, pl_dae_follow(dae, instance, "url", "animation"), &own);
    }
    ok = ok && add_clip(dae, clip, pl_dae_name(clip), &own);
    pl_release(dae->load, own.items);
    return ok;
}

/* That of the outermost <animation> with all the channels, if there is one. */
static pl_span name_for(const channel_list *channels) {
    const pl_xml_element *ends[2] = {channels->items[0]->element, PL_LAST(channels)->element};
    for (size_t i = 0; i < 2; i++) {
        while (pl_dae_is(ends[i]->parent, "animation")) {
            ends[i] = ends[i]->parent;
        }
    }
    return ends[0] == ends[1] && pl_dae_name(ends[0]).size > 0 ? pl_dae_name(ends[0])
                                                               : pl_span_of("animation");
}

bool pl_dae_add_animations(pl_dae *dae) {
    channel_list all = {0};
    PL_XML_EACH(library, dae->xml.root, "library_animations") {
        for (pl_xml_element *at = library; at && !pl_failed(dae->load);
             at = pl_dae_next_within(library, at)) {
            pl_dae_channel *channel =
                pl_dae_is(at, "channel") ? pl_dae_read_channel(dae, at) : NULL;
            if (channel && !PL_APPEND(dae->load, &all, channel)) {
                return false;
            }
        }
    }
    PL_DAE_EACH(clip, dae, "library_animation_clips", "animation_clip") {
        if (pl_failed(dae->load) || !add_stated_clip(dae, clip, &all)) {
            return false;
        }
    }
    size_t left = 0;
    for (size_t i = 0; i < all.count; i++) {
        all.items[left] = all.items[i];
        left += !all.items[i]->is_played;
    }
    all.count = left;
    return !pl_failed(dae->load) && (left == 0 || add_clip(dae, NULL, name_for(&all), &all));
}
