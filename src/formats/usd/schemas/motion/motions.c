/* Finds the timeline's ends, and samples each motion at its attributes' samples and between them.
 */
#include "formats/usd/schemas/motion/motions.h"

#include "base/limits.h"
#include "scene/rigs.h"

#include <stdlib.h>

#define SPLITS_PER_MOMENT 64
#define SPLITS_FOR_ANY_MOTION 1024
#define EFFORT_PER_SAMPLE 8
#define LONGEST_FRAME (1.001 / 23)
#define LONGEST_ANIMATION 1e9

typedef struct timeline {
    double start, end; /* time codes */
} timeline;

bool pl_usd_any_varies(const pl_usd_attribute *attributes, size_t count) {
    size_t i = 0;
    while (i < count && !pl_usd_varies(&attributes[i])) {
        i++;
    }
    return i < count;
}

bool pl_usd_add_motion(pl_usd *usd, pl_usd_motion motion) {
    if (!pl_usd_any_varies(motion.attributes, motion.attribute_count)) {
        return !pl_failed(usd->load);
    }
    pl_usd_attribute *copy = pl_scratch_record(usd->load, motion.attribute_count, sizeof *copy);
    motion.attributes =
        copy ? memcpy(copy, motion.attributes, motion.attribute_count * sizeof *copy) : NULL;
    return copy && PL_APPEND(usd->load, &usd->motions, motion);
}

void pl_usd_write_transform(const plinth_transform *transform, float values[10]) {
    memcpy(values, transform->translation, 3 * sizeof(float));
    memcpy(values + 3, transform->rotation, 4 * sizeof(float));
    memcpy(values + 7, transform->scale, 3 * sizeof(float));
}

/* The stated ends, or else those of the samples. */
static timeline find_timeline(const pl_usd *usd) {
    timeline samples = {INFINITY, -INFINITY};
    for (size_t k = 0; k < usd->motions.count; k++) {
        const pl_usd_motion *motion = &usd->motions.items[k];
        for (size_t i = 0; i < motion->attribute_count; i++) {
            const pl_usd_attribute *attribute = &motion->attributes[i];
            if (pl_usd_varies(attribute)) {
                samples.start = fmin(samples.start, pl_usd_sample_time(attribute, 0));
                samples.end =
                    fmax(samples.end, pl_usd_sample_time(attribute, attribute->samples.count - 1));
            }
        }
    }
    double start = isfinite(usd->rest) ? usd->rest : samples.start;
    return (timeline){start, usd->end > start ? usd->end : samples.end};
}

/* ---- Sampling one motion ------------------------------------------------------------------- */

static int compare_moments(const void *a, const void *b) {
    return PL_COMPARE(((const pl_moment *)a)->time, ((const pl_moment *)b)->time);
}

/* In seconds from the timeline's start. */
static bool list_moments(const pl_usd *usd, const pl_usd_motion *motion, timeline line,
                         pl_moments *moments) {
    double rate = usd->stage.codes_per_second;
    bool ok = PL_APPEND(usd->load, moments, (pl_moment){.time = 0});
    for (size_t i = 0; i < motion->attribute_count; i++) {
        const pl_usd_attribute *attribute = &motion->attributes[i];
        for (size_t k = 0; ok && pl_usd_varies(attribute) && k < attribute->samples.count; k++) {
            double time = fmin(fmax(pl_usd_sample_time(attribute, k), line.start), line.end);
            ok = PL_APPEND(usd->load, moments, (pl_moment){.time = (time - line.start) / rate});
        }
    }
    if (!ok) {
        return false;
    }
    qsort(moments->items, moments->count, sizeof *moments->items, compare_moments);
    size_t kept = 1;
    for (size_t i = 1; i < moments->count; i++) {
        double span = moments->items[i].time - moments->items[kept - 1].time;
        moments->items[kept] =
            (pl_moment){.time = moments->items[i].time,
                        .ends_sampled_span = motion->is_baked && span < LONGEST_FRAME};
        kept += span * rate > PL_USD_SAME_TIME;
    }
    moments->count = kept;
    return true;
}

static bool list_tracks(pl_load *load, const plinth_track *subject, pl_baked *baked) {
    if (subject->property > PLINTH_PROPERTY_MORPH_WEIGHTS) {
        return pl_list_field_tracks(load, subject, baked);
    }
    bool is_transform = subject->property == PLINTH_PROPERTY_TRANSLATION;
    baked->track_count = is_transform ? 3 : 1;
    baked->tracks = pl_allocate(load, baked->track_count, sizeof *baked->tracks);
    for (size_t i = 0; baked->tracks && i < baked->track_count; i++) {
        plinth_track *track = &baked->tracks[i];
        *track = *subject;
        track->property += (unsigned)i;
        track->width = is_transform ? 3 + (track->property == PLINTH_PROPERTY_ROTATION)
                                    : subject->node->mesh->morph_count;
    }
    return baked->tracks != NULL;
}

typedef struct evaluation {
    const pl_usd *usd;
    const pl_usd_motion *motion;
    double start;
    size_t width;
} evaluation;

static void evaluate_motion(void *context, double seconds, float *values) {
    const evaluation *e = context;
    if (pl_count_effort(e->usd->load, EFFORT_PER_SAMPLE + e->width)) {
        e->motion->evaluate(e->usd, e->motion, e->start + seconds * e->usd->stage.codes_per_second,
                            values);
    } else {
        memset(values, 0, e->width * sizeof *values);
    }
}

static bool add_tracks(pl_usd *usd, pl_usd_motion *motion, timeline line, plinth_track *previous) {
    pl_load *load = usd->load;
    pl_baked baked = {0};
    pl_moments moments = {0};
    if (!list_tracks(load, &motion->subject, &baked) ||
        !list_moments(usd, motion, line, &moments)) {
        return false;
    }
    evaluation context = {usd, motion, line.start, 0};
    for (size_t i = 0; i < baked.track_count; i++) {
        context.width += baked.tracks[i].width;
    }
    float *rest = pl_allocate(load, context.width, sizeof *rest);
    if (!rest) {
        return false;
    }
    motion->baked = &baked;
    evaluate_motion(&context, 0, rest);
    for (size_t i = 0; motion->is_linear && i < moments.count; i++) {
        moments.items[i].ends_sampled_span = true;
    }
    pl_motion sampled = {.evaluate = evaluate_motion,
                         .context = &context,
                         .width = context.width,
                         .rest = rest,
                         .most_splits = motion->is_linear ? 0
                                                          : SPLITS_FOR_ANY_MOTION +
                                                                SPLITS_PER_MOMENT * moments.count};
    bool ok = pl_sample_motion(load, &sampled, &moments, &baked) && !pl_failed(load) &&
              pl_add_baked_tracks(usd->builder, &baked, previous);
    motion->baked = NULL;
    pl_release(load, rest);
    return ok && (!baked.is_coarse || motion->is_linear ||
                  pl_warn(load, "coarse-animation", pl_whole_model(load),
                          "a motion needs too many samples, so it is followed less closely"));
}

/* A stage in which nothing moves has no animation, unless it is a clip: then that is a held pose.
 */
bool pl_usd_add_animation(pl_usd *usd) {
    pl_builder *builder = usd->builder;
    bool is_clip =
        builder->has_skeleton && (builder->meshes.count == 0 || usd->load->purpose == PL_FOR_CLIPS);
    timeline line = usd->motions.count > 0 ? find_timeline(usd) : (timeline){0};
    double duration = (line.end - line.start) / usd->stage.codes_per_second;
    if (!(duration > 0) && !is_clip) {
        return true;
    }
    if (!(duration > 0)) {
        line.end = line.start;
        duration = 0;
    }
    if (duration > LONGEST_ANIMATION) {
        return PL_USD_WARN(usd, "unsupported-animation", usd->stage.root,
                           "the timeline is too long to play");
    }
    plinth_animation *animation = pl_add_animation(
        builder, usd->clip_name.size > 0 ? usd->clip_name : pl_span_of("timeline"));
    if (!animation) {
        return false;
    }
    animation->duration = (float)duration;
    plinth_track previous = {0};
    for (size_t i = 0; i < usd->motions.count; i++) {
        if (!add_tracks(usd, &usd->motions.items[i], line, &previous) ||
            !pl_may_go_on(usd->load, i)) {
            return false;
        }
    }
    for (size_t i = 0; i < usd->held_joints.count; i++) {
        if (!pl_hold_at_rest(builder, usd->held_joints.items[i], PL_TRANSFORM_BITS, &previous)) {
            return false;
        }
    }
    if (animation->track_count + animation->value_track_count == 0 &&
        !(is_clip && animation->hold_count > 0)) {
        builder->animations.count--;
    }
    return true;
}
