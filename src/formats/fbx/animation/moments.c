/* Merges the keys of a mixer's curves into one list of times, and adds the frames between those
 * that lie close. */
#include "formats/fbx/animation/moments.h"

#include <float.h>
#include <math.h>

#define MOST_LISTED_FRAMES 64
#define PIECES_OF_LONG_SPAN 7

typedef struct listing {
    pl_load *load;
    const pl_fbx_take *take;
    pl_moments all, added, merged;
    bool lacks_cycles; /* so the motion may bend anywhere, and no frame can be skipped */
} listing;

/* Keeps the list in order, and within the take. */
static bool add(listing *list, double time) {
    bool is_new = list->added.count == 0 || time > PL_LAST(&list->added).time;
    return !is_new || time <= list->take->start || time >= list->take->stop ||
           PL_APPEND(list->load, &list->added, (pl_moment){.time = time});
}

/* A jump becomes a ramp, as short as a track's float times can tell apart. */
static bool add_key(listing *list, double time, bool jumps_before, bool jumps_after) {
    double near = PL_FBX_INSTANT / 2;
    double far = PL_MAX(2 * PL_FBX_INSTANT, 2 * FLT_EPSILON * (time - list->take->start));
    return (!jumps_before || (add(list, time - far) && add(list, time - near))) &&
           add(list, time) && (!jumps_after || (add(list, time + near) && add(list, time + far)));
}

/* Whether the span from this key holds one value and then jumps, with this value of the next flag.
 */
static bool jumps(const pl_fbx_key *key, uint32_t next_flag) {
    return (key->flags & (PL_FBX_KEY_CONSTANT | PL_FBX_KEY_NEXT)) ==
               (PL_FBX_KEY_CONSTANT | next_flag) &&
           key->value != key[1].value;
}

/* Cycle 0 is the keys themselves. */
static bool add_cycle(listing *list, const pl_fbx_curve *curve, double cycle) {
    size_t last = curve->key_count - 1;
    double period = curve->keys[last].time - curve->keys->time;
    const pl_fbx_extrapolation *rule = cycle < 0 ? &curve->before : &curve->after;
    bool is_mirrored = rule->mode == PL_FBX_MIRROR && fmod(cycle, 2) != 0;
    for (size_t i = 0; i <= last; i++) {
        size_t index = is_mirrored ? last - i : i;
        const pl_fbx_key *key = &curve->keys[index];
        double time =
            is_mirrored ? curve->keys->time + curve->keys[last].time - key->time : key->time;
        bool before = index > 0 && jumps(key - 1, 0);
        bool after = index < last && jumps(key, PL_FBX_KEY_NEXT);
        bool wraps_before = i == last && cycle < 0 && rule->mode == PL_FBX_REPEAT;
        bool wraps_after = i == 0 && cycle > 0 && rule->mode == PL_FBX_REPEAT;
        if (!add_key(list, time + cycle * period, (is_mirrored ? after : before) || wraps_before,
                     (is_mirrored ? before : after) || wraps_after)) {
            return false;
        }
    }
    return true;
}

static bool add_curve(listing *list, const pl_fbx_curve *curve, size_t allowance) {
    double origin = curve->keys->time;
    double period = curve->keys[curve->key_count - 1].time - origin;
    double first = PL_MAX(floor((list->take->start - origin) / period), -curve->before.cycles);
    double last = PL_MIN(floor((list->take->stop - origin) / period), curve->after.cycles);
    /* Too many cycles are left to the frames. */
    if (first > last || (last - first) * (double)curve->key_count > (double)allowance) {
        list->lacks_cycles |= first <= last;
        return add_cycle(list, curve, 0);
    }
    for (size_t i = 0; i <= (size_t)(last - first); i++) {
        if (!add_cycle(list, curve, first + (double)i)) {
            return false;
        }
    }
    return true;
}

/* What is added lies strictly between the first and the last of all. */
static bool merge(listing *list) {
    pl_moments merged = list->merged;
    merged.count = 0;
    if (!PL_RESERVE(list->load, &merged, list->all.count + list->added.count)) {
        return false;
    }
    const pl_moment *added = list->added.items;
    for (size_t i = 0, next = 0; i < list->all.count; i++) {
        for (; next < list->added.count && added[next].time <= list->all.items[i].time; next++) {
            merged.items[merged.count] = added[next];
            merged.count += added[next].time < list->all.items[i].time;
        }
        merged.items[merged.count++] = list->all.items[i];
    }
    list->merged = list->all;
    list->all = merged;
    list->added.count = 0;
    return true;
}

static bool is_one_frame(const pl_moments *moments, size_t end, double frame_rate) {
    if (end == 0 || end >= moments->count) {
        return false;
    }
    double span = moments->items[end].time - moments->items[end - 1].time;
    return span > PL_SAME_FRAME && span * frame_rate < 1.01;
}

/* A few moments show how far the values range, and the sampler adds what more it needs. They are
 * unevenly spaced, so that they don't all fall on one phase of a spin. */
static bool add_long_span(listing *list, pl_moment *end, double from, double to) {
    end->skips_frames = true;
    for (size_t i = 1; i < PIECES_OF_LONG_SPAN; i++) {
        size_t count = list->added.count;
        double share = ((double)i + 0.1 * sqrt((double)i + 1)) / PIECES_OF_LONG_SPAN;
        if (!add(list, from + (to - from) * share)) {
            return false;
        }
        if (list->added.count > count) {
            PL_LAST(&list->added).skips_frames = true;
        }
    }
    return true;
}

/* `rate` may be lower than the file's. */
static bool add_frames(listing *list, double from, double to, double frame_rate, double rate) {
    for (size_t i = 1; i < list->all.count; i++) {
        pl_moment *end = &list->all.items[i];
        end->ends_sampled_span = is_one_frame(&list->all, i, frame_rate) &&
                                 (is_one_frame(&list->all, i - 1, frame_rate) ||
                                  is_one_frame(&list->all, i + 1, frame_rate));
        double start = PL_MAX(end[-1].time, from);
        double stop = PL_MIN(end->time, to);
        double first = ceil((start + PL_SAME_FRAME) * rate);
        double last = floor((stop - PL_SAME_FRAME) * rate);
        bool is_long = last - first >= MOST_LISTED_FRAMES && !list->lacks_cycles;
        if (is_long && !add_long_span(list, end, start, stop)) {
            return false;
        }
        bool lists_frames = !end->ends_sampled_span && !end->skips_frames;
        for (size_t n = 0; lists_frames && first + (double)n <= last; n++) {
            if (!add(list, (first + (double)n) / rate)) {
                return false;
            }
        }
    }
    return true;
}

static bool goes_on(pl_fbx_extrapolation rule) {
    return rule.cycles > 0 || rule.mode == PL_FBX_KEEP_SLOPE;
}

bool pl_fbx_list_moments(const pl_fbx_mixer *mixer, size_t allowance, pl_moments *moments,
                         double *rate) {
    const pl_fbx_take *take = mixer->take;
    listing list = {.load = mixer->takes->document->load, .take = take};
    if (!PL_APPEND(list.load, &list.all, (pl_moment){.time = take->start}) ||
        !PL_APPEND(list.load, &list.all, (pl_moment){.time = take->stop})) {
        return false;
    }
    double from = take->stop; /* the time in which anything changes */
    double to = take->start;
    for (size_t i = 0; i < mixer->curves.count; i++) {
        const pl_fbx_curve *curve = &mixer->curves.items[i];
        from = goes_on(curve->before) ? take->start : PL_MIN(from, curve->keys->time);
        to =
            goes_on(curve->after) ? take->stop : PL_MAX(to, curve->keys[curve->key_count - 1].time);
        if (!add_curve(&list, curve, allowance / mixer->curves.count) || !merge(&list) ||
            !pl_fbx_spend(mixer->takes, list.all.count)) {
            return false;
        }
    }
    from = PL_MAX(from, take->start);
    to = PL_MIN(to, take->stop);
    double frame_rate = mixer->takes->frame_rate;
    double frames = (to - from) * frame_rate;
    *rate = frame_rate / PL_MAX(1, ceil(frames / (double)(allowance + list.all.count)));
    if (!add_frames(&list, from, to, frame_rate, *rate) || !merge(&list)) {
        return false;
    }
    pl_release(list.load, list.added.items);
    pl_release(list.load, list.merged.items);
    *moments = list.all;
    return true;
}
