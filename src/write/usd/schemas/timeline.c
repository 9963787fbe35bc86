/* Finds the times at which an attribute's tracks must be sampled, and samples them. */
#include "write/usd/schemas/timeline.h"

#include "base/math/half.h"
#include "base/sort.h"
#include "scene/pose/keys.h"
#include "scene/sampling.h"

/* Keys at 24, 30 or 60 frames a second all fall on whole time codes. Others may fall between. */
#define CODES_PER_SECOND 120.0
#define FRAMES_PER_SECOND 60.0
/* A step becomes a ramp of this many seconds, which ends at its key. */
#define STEP_DURATION 2e-4F

enum {
    MOMENTS_PER_SPAN = 4, /* of a spline, which may swing out between two equal keys */
    MOST_SPLITS_PER_SPAN = 256,
    FLOATS_FOR_ANY_ATTRIBUTE = 4 << 20,
    FLOATS_PER_KEY_FLOAT = 256
};

typedef PL_ARRAY(float) times;

bool pl_usdz_sort_tracks(pl_usdz_stage *stage) {
    const plinth_animation *clip = stage->clip;
    for (size_t i = 0; clip && i < clip->track_count; i++) {
        const plinth_track *track = clip->tracks[i];
        stage->nodes[track->node->index].tracks[track->property] = track;
    }
    for (size_t i = 0; clip && i < clip->value_track_count && !pl_failed(stage->load); i++) {
        const plinth_track *track = clip->value_tracks[i];
        if (track->field) {
            pl_warn(stage->load, "track-left-out", pl_whole_model(stage->load),
                    "the animation of a %s's %s is left out: USDZ gets only that of nodes",
                    track->material                            ? "material"
                    : track->property == PLINTH_PROPERTY_LIGHT ? "light"
                                                               : "camera",
                    track->field->name);
            continue;
        }
        pl_usdz_node *node = &stage->nodes[track->node->index];
        if (track->property == PLINTH_PROPERTY_VISIBILITY) {
            node->tracks[track->property] = track;
            continue;
        }
        if (!node->weight_tracks) {
            node->weight_tracks =
                pl_scratch_record(stage->load, track->node->mesh->morph_count, sizeof(void *));
        }
        if (node->weight_tracks) {
            node->weight_tracks[track->morph_target] = track;
        }
    }
    return !pl_failed(stage->load);
}

void pl_usdz_add_floats(pl_load *load, pl_usdz_motion *motion, const float *rest, size_t width,
                        const plinth_track *track) {
    if (track) {
        (void)PL_APPEND(load, &motion->channels, (pl_usdz_channel){track, motion->floats.count});
    }
    for (size_t i = 0; i < width; i++) {
        (void)PL_APPEND(load, &motion->floats, rest[i]);
    }
}

/* ---- Times --------------------------------------------------------------------------------- */

static void follow_track(void *track, double time, float *values) {
    pl_sample_track(track, (float)time, values);
}

/* As many as straight lines need to follow it. */
static void add_spline_times(pl_load *load, const plinth_track *track, times *all) {
    pl_moments moments = {0};
    for (size_t i = 0; i <= (track->key_count - 1) * MOMENTS_PER_SPAN; i++) {
        const float *key = track->times + i / MOMENTS_PER_SPAN;
        double share = (double)(i % MOMENTS_PER_SPAN) / MOMENTS_PER_SPAN;
        double time = share > 0 ? key[0] + share * (key[1] - key[0]) : key[0];
        (void)PL_APPEND(load, &moments, (pl_moment){.time = time});
    }
    const pl_motion motion = {.evaluate = follow_track,
                              .context = (void *)track,
                              .width = track->width,
                              .rest = track->values + track->width,
                              .most_splits = MOST_SPLITS_PER_SPAN * track->key_count};
    plinth_track straight = {.property = track->property, .width = track->width};
    if (pl_failed(load) || !pl_sample_motion(load, &motion, &moments,
                                             &(pl_baked){.tracks = &straight, .track_count = 1})) {
        return;
    }
    (void)PL_APPEND(load, all, track->times[0]);
    for (size_t i = 0; i < straight.key_count; i++) {
        (void)PL_APPEND(load, all, straight.times[i]);
    }
    pl_release(load, (void *)straight.times);
    pl_release(load, (void *)straight.values);
}

/* USD holds a token until its next sample, so visibility needs no ramps. */
static void add_key_times(pl_load *load, const plinth_track *track, times *all) {
    bool has_ramps = track->interpolation == PLINTH_INTERPOLATION_STEP &&
                     track->property != PLINTH_PROPERTY_VISIBILITY;
    for (size_t i = 0; i < track->key_count; i++) {
        float time = track->times[i];
        const float *value = track->values + i * track->width;
        if (has_ramps && i > 0 && !pl_floats_equal(value - track->width, value, track->width)) {
            float start = fminf(time - STEP_DURATION, nextafterf(time, 0));
            (void)PL_APPEND(load, all, fmaxf(start, track->times[i - 1]));
        }
        (void)PL_APPEND(load, all, time);
    }
}

static int compare_times(const void *a, const void *b) {
    return PL_COMPARE(*(const float *)a, *(const float *)b);
}

/* In order, and each once. */
static times find_times(pl_load *load, const pl_usdz_motion *motion) {
    times all = {0};
    for (size_t i = 0; i < motion->channels.count && pl_progress(load, 0, 1); i++) {
        const plinth_track *track = motion->channels.items[i].track;
        bool is_spline = track->interpolation == PLINTH_INTERPOLATION_CUBIC;
        (is_spline ? add_spline_times : add_key_times)(load, track, &all);
    }
    all.count = pl_sort_unique(all.items, all.count, sizeof *all.items, compare_times);
    return all;
}

/* Each sample holds all of an attribute's floats, so many joints that each have keys at times of
 * their own would take the square of their room. Past a limit, evenly chosen times stand for all.
 */
static void thin_out(pl_load *load, const pl_usdz_motion *motion, times *all) {
    uint64_t floats = FLOATS_FOR_ANY_ATTRIBUTE;
    for (size_t i = 0; i < motion->channels.count; i++) {
        const plinth_track *track = motion->channels.items[i].track;
        floats += (uint64_t)FLOATS_PER_KEY_FLOAT * track->key_count * track->width;
    }
    uint64_t most = PL_MAX(floats / motion->floats.count, 2);
    if (all->count <= most) {
        return;
    }
    for (size_t i = 0; i < most; i++) {
        all->items[i] = all->items[(uint64_t)i * (all->count - 1) / (most - 1)];
    }
    all->count = (size_t)most;
    pl_warn(load, "animation-changed", pl_whole_model(load),
            "some keys are left out, as USD repeats all of a skeleton's values at each; give its "
            "tracks the same times");
}

/* A float's 1/30 is not quite 4 codes, but that is what it means. */
static double time_code_of(float seconds) {
    double whole = round(seconds * CODES_PER_SECOND);
    return (float)(whole / CODES_PER_SECOND) == seconds ? whole + 0.0 : seconds * CODES_PER_SECOND;
}

/* ---- Values -------------------------------------------------------------------------------- */

typedef struct encoder {
    pl_usdc_file *file;
    pl_crate_type type;
    bool is_array;
    uint16_t *halves; /* room for the floats as those */
} encoder;

static pl_usdc_value encode(const encoder *as, const float *floats, size_t count) {
    if (as->type == PL_CRATE_TOKEN) {
        return pl_usdc_token(as->file, floats[0] == 0 ? "invisible" : "inherited");
    }
    for (size_t i = 0; as->type == PL_CRATE_VEC3H && i < count; i++) {
        as->halves[i] = pl_half_from_float(floats[i]);
    }
    const void *items = as->type == PL_CRATE_VEC3H ? (const void *)as->halves : floats;
    size_t width = as->type == PL_CRATE_FLOAT ? 1 : as->type == PL_CRATE_QUATF ? 4 : 3;
    return as->is_array ? pl_usdc_array(as->file, as->type, items, count / width)
                        : pl_usdc_item(as->file, as->type, items);
}

static pl_usdc_value encode_samples(const encoder *as, const pl_usdz_motion *motion) {
    pl_load *load = as->file->load;
    times all = find_times(load, motion);
    thin_out(load, motion, &all);
    double *codes = pl_allocate(load, all.count, sizeof *codes);
    pl_usdc_value *values = pl_allocate(load, all.count, sizeof *values);
    for (size_t i = 0; i < all.count && !pl_failed(load) && pl_may_go_on(load, i); i++) {
        for (size_t k = 0; k < motion->channels.count; k++) {
            const pl_usdz_channel *channel = &motion->channels.items[k];
            pl_sample_track(channel->track, all.items[i], motion->floats.items + channel->offset);
        }
        codes[i] = time_code_of(all.items[i]);
        values[i] = encode(as, motion->floats.items, motion->floats.count);
    }
    pl_usdc_value samples = pl_usdc_time_samples(as->file, codes, values, all.count);
    pl_release(load, all.items);
    pl_release(load, codes);
    pl_release(load, values);
    return samples;
}

void pl_usdz_animate(pl_usdz_stage *stage, uint32_t prim, const char *type, const char *name,
                     pl_crate_type encoding, pl_usdz_motion *motion) {
    pl_load *load = stage->load;
    const encoder as = {stage->file, encoding, strchr(type, '[') != NULL,
                        pl_allocate(load, motion->floats.count, sizeof(uint16_t))};
    if (pl_failed(load)) {
        return;
    }
    uint32_t attribute = pl_usdz_set(stage, prim, type, name,
                                     encode(&as, motion->floats.items, motion->floats.count));
    if (motion->channels.count > 0) {
        pl_usdc_add_field(&stage->layer, attribute, "timeSamples", encode_samples(&as, motion));
        stage->has_time_samples = true;
    }
    pl_release(load, as.halves);
    pl_release(load, motion->floats.items);
    pl_release(load, motion->channels.items);
    *motion = (pl_usdz_motion){0};
}

void pl_usdz_write_time_range(pl_usdz_stage *stage) {
    static const char *const names[] = {"startTimeCode", "endTimeCode", "timeCodesPerSecond",
                                        "framesPerSecond"};
    if (!stage->has_time_samples) {
        return;
    }
    const double values[] = {0, time_code_of(stage->clip->duration), CODES_PER_SECOND,
                             FRAMES_PER_SECOND};
    for (size_t i = 0; i < PL_COUNT_OF(names); i++) {
        pl_usdc_add_field(&stage->layer, PL_USDC_ROOT, names[i],
                          pl_usdc_item(stage->file, PL_CRATE_DOUBLE, &values[i]));
    }
}
