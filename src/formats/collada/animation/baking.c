/* A channel drives one of the file's numbers, and a track one of plinth's values, which may depend
 * on several. So each sample plays the channels, and reads their owner again by the code that read
 * it at rest. */
#include "formats/collada/animation/baking.h"

#include "base/limits.h"
#include "base/math/transform.h"
#include "formats/collada/cameras_and_lights.h"
#include "formats/collada/materials/materials.h"
#include "formats/collada/morphs.h"
#include "formats/collada/nodes.h"
#include "scene/sampling.h"

#include <stdlib.h>

/* Keys this close are an exporter's samples of each frame. Between others, this is how often a
 * curve is looked at, so that no swing or whole turn goes unseen. */
#define FRAME (1.0 / 20)
#define MOST_FRAMES 4096
#define SPLITS_PER_MOMENT 16
/* A jump becomes a ramp this long. */
#define INSTANT 1e-5

typedef struct player {
    pl_dae *dae;
    pl_dae_channel *const *channels;
    size_t channel_count;
    const pl_dae_subject *subject;
    pl_baked baked;
    size_t sample_count;
    /* A material that stays invisible is a mistake, but one that fades in or out is meant. */
    bool may_vanish;
} player;

/* ---- Samples ------------------------------------------------------------------------------- */

static void read_fields(const player *self, float *values) {
    const pl_dae_subject *subject = self->subject;
    union {
        plinth_camera camera;
        plinth_light light;
        plinth_material material;
    } record;
    if (subject->property == PLINTH_PROPERTY_CAMERA) {
        record.camera = *subject->node->camera;
        pl_dae_read_camera(self->dae, subject->owner, &record.camera);
    } else if (subject->property == PLINTH_PROPERTY_LIGHT) {
        record.light = *subject->node->light;
        pl_dae_read_light(self->dae, subject->owner, &record.light);
    } else {
        record.material = *subject->material;
        if (!pl_dae_read_shading(self->dae, subject->effect, &record.material) &&
            self->may_vanish) {
            record.material.opacity = 0;
        }
        pl_derive_gltf_forms(&record.material);
    }
    pl_copy_fields(&self->baked, &record, values);
}

static void read_subject(const player *self, float *values) {
    const pl_dae_subject *subject = self->subject;
    if (subject->property == PLINTH_PROPERTY_TRANSLATION) {
        float matrix[16];
        pl_dae_evaluate_node(self->dae, subject->node, matrix);
        plinth_transform pieces = pl_decompose(matrix);
        memcpy(values, &pieces, sizeof pieces);
    } else if (subject->property == PLINTH_PROPERTY_MORPH_WEIGHTS) {
        pl_dae_read_morph_weights(self->dae, subject->weights, subject->node->mesh->morph_count,
                                  values);
    } else if (subject->property == PLINTH_PROPERTY_VISIBILITY) {
        *values = ((const pl_dae_prototype *)subject->owner->user)->visibility > 0 ? 1 : 0;
    } else {
        read_fields(self, values);
    }
}

static void evaluate(void *context, double time, float *values) {
    player *self = context;
    self->sample_count++;
    for (size_t i = 0; i < self->channel_count; i++) {
        const pl_dae_channel *channel = self->channels[i];
        pl_dae_play(channel->curve, time, channel->is_matrix, channel->count, channel->numbers);
    }
    read_subject(self, values);
}

static void come_to_rest(const player *self) {
    for (size_t i = 0; i < self->channel_count; i++) {
        const pl_dae_channel *channel = self->channels[i];
        memcpy(channel->numbers, channel->rest, channel->count * sizeof(double));
    }
}

/* ---- Moments ------------------------------------------------------------------------------- */

typedef PL_ARRAY(double) time_list;

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool add_time(pl_load *load, const pl_dae_clip *clip, double time, time_list *times) {
    return time <= clip->start || time >= clip->end || PL_APPEND(load, times, time);
}

/* The clip's ends, the keys, and the instant before each jump, in order. */
static bool list_times(const player *self, const pl_dae_clip *clip, time_list *times) {
    pl_load *load = self->dae->load;
    bool ok = PL_APPEND(load, times, clip->start);
    for (size_t i = 0; ok && i < self->channel_count; i++) {
        const pl_dae_curve *curve = self->channels[i]->curve;
        ok = pl_count_effort(load, curve->key_count);
        for (const pl_dae_key *key = curve->keys; ok && key < curve->keys + curve->key_count;
             key++) {
            bool jumps = key > curve->keys &&
                         (key[-1].interpolation == PL_DAE_STEP || key[-1].time == key->time);
            double ramp = fmax(INSTANT, 2 * FLT_EPSILON * (key->time - clip->start));
            ok = (!jumps || add_time(load, clip, key->time - ramp, times)) &&
                 add_time(load, clip, key->time, times);
        }
    }
    ok = ok && PL_APPEND(load, times, clip->end);
    if (ok) {
        qsort(times->items, times->count, sizeof(double), compare_times);
    }
    return ok;
}

static bool list_moments(pl_load *load, const time_list *times, pl_moments *moments) {
    *moments = (pl_moments){0};
    size_t most_frames = 2 + MOST_FRAMES / times->count;
    bool ok = PL_APPEND(load, moments, (pl_moment){.time = times->items[0]});
    for (size_t i = 1; ok && i < times->count; i++) {
        double from = times->items[i - 1], span = times->items[i] - from;
        size_t frames = (size_t)fmin(ceil(span / FRAME), (double)most_frames);
        for (size_t k = 1; ok && k <= frames; k++) {
            double time = k == frames ? times->items[i] : from + span * (double)k / (double)frames;
            ok = PL_APPEND(load, moments,
                           (pl_moment){.time = time, .ends_sampled_span = frames == 1});
        }
    }
    return ok;
}

/* ---- Tracks -------------------------------------------------------------------------------- */

static bool list_tracks(player *self) {
    const pl_dae_subject *subject = self->subject;
    const plinth_track first = {
        .node = subject->node, .property = subject->property, .material = subject->material};
    self->baked = (pl_baked){0};
    if (subject->property > PLINTH_PROPERTY_MORPH_WEIGHTS) {
        return pl_list_field_tracks(self->dae->load, &first, &self->baked);
    }
    bool morphs = subject->property == PLINTH_PROPERTY_MORPH_WEIGHTS;
    size_t count = morphs ? 1 : 4;
    plinth_track *tracks = pl_allocate(self->dae->load, count, sizeof *tracks);
    for (size_t i = 0; tracks && i < count; i++) {
        tracks[i] = first;
        tracks[i].property = (plinth_property)(first.property + i);
        tracks[i].width = morphs                          ? subject->node->mesh->morph_count
                          : i == PLINTH_PROPERTY_ROTATION ? 4
                                                          : 3;
    }
    self->baked = (pl_baked){.tracks = tracks, .track_count = count};
    return tracks != NULL;
}

/* An animated node is wholly described by its pieces, which can't hold shear. */
static bool drop_shear(pl_dae *dae, const pl_dae_subject *subject) {
    plinth_node *node = subject->node;
    float stated[16];
    memcpy(stated, node->node_to_parent, sizeof stated);
    const plinth_transform pieces = node->transform;
    pl_set_node_transform(node, &pieces);
    double change = 0;
    for (size_t i = 0; i < 12; i++) {
        change = fmax(change, fabs((double)stated[i] - node->node_to_parent[i]));
    }
    return change <= 1e-2 * pl_greatest_scale(stated) ||
           PL_DAE_WARN(dae, "unsupported-animation", subject->owner,
                       "'%.160s' is animated, so its shear is left out", node->name);
}

static uint64_t cost_of_sample(const player *self, size_t width) {
    const pl_dae_subject *subject = self->subject;
    uint64_t cost = width;
    for (size_t i = 0; i < self->channel_count; i++) {
        cost += 4 + self->channels[i]->count;
    }
    if (subject->property == PLINTH_PROPERTY_TRANSLATION) {
        return cost + 4 * ((const pl_dae_prototype *)subject->owner->user)->step_count;
    }
    cost += subject->effect ? pl_dae_cost_of(subject->effect->material) : 0;
    return cost +
           (subject->property >= PLINTH_PROPERTY_CAMERA ? pl_dae_cost_of(subject->owner) : 0);
}

static bool bake_subject(player *self, pl_dae_clip *clip, const time_list *times) {
    pl_dae *dae = self->dae;
    pl_moments moments;
    if (!list_tracks(self) || !list_moments(dae->load, times, &moments)) {
        return false;
    }
    pl_motion motion = {.evaluate = evaluate,
                        .context = self,
                        .start = clip->start,
                        .most_splits = SPLITS_PER_MOMENT * moments.count};
    for (size_t i = 0; i < self->baked.track_count; i++) {
        motion.width += self->baked.tracks[i].width;
    }
    float *rest = pl_allocate(dae->load, motion.width, sizeof *rest);
    uint64_t cost = cost_of_sample(self, motion.width);
    size_t planned = moments.count;
    if (!rest || !pl_count_effort(dae->load, planned * cost)) {
        return false;
    }
    self->may_vanish = false;
    read_subject(self, rest);
    for (size_t i = 0; i < self->channel_count; i++) {
        self->may_vanish |= self->channels[i]->is_opacity;
    }
    motion.rest = rest;
    self->sample_count = 0;
    if (!pl_sample_motion(dae->load, &motion, &moments, &self->baked) ||
        !pl_count_effort(dae->load, (self->sample_count - planned) * cost)) {
        return false;
    }
    come_to_rest(self);
    pl_release(dae->load, rest);
    size_t track_count = dae->builder->tracks.count;
    return pl_add_baked_tracks(dae->builder, &self->baked, &clip->previous) &&
           (self->subject->property != PLINTH_PROPERTY_TRANSLATION ||
            dae->builder->tracks.count == track_count || drop_shear(dae, self->subject)) &&
           (!self->baked.is_coarse ||
            PL_DAE_WARN(dae, "coarse-animation", self->channels[0]->element,
                        "an animation is too long or too fast to follow closely between its keys; "
                        "export it baked"));
}

bool pl_dae_bake(pl_dae *dae, pl_dae_clip *clip, pl_dae_channel *const *channels, size_t count) {
    player self = {.dae = dae, .channels = channels, .channel_count = count};
    time_list times = {0};
    bool ok = list_times(&self, clip, &times);
    for (uint32_t at = channels[0]->first_subject; ok && at != PL_NONE; at = self.subject->next) {
        self.subject = &dae->subjects.items[at];
        ok = bake_subject(&self, clip, &times) && pl_progress(dae->load, 0, 1);
    }
    pl_release(dae->load, times.items);
    return ok;
}
