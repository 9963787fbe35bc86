/* From a motion that can be evaluated at any time to tracks with linear keys. */
#ifndef PL_SCENE_SAMPLING_H
#define PL_SCENE_SAMPLING_H

#include "scene/builder.h"

/* A time at which a motion must be sampled. */
typedef struct pl_moment {
    double time;
    /* Whether the span up to here is one of a run of keys on every frame. Those are an exporter's
     * samples, and what Euler angles do between them, such as a flip, is not meant. */
    bool ends_sampled_span;
    /* Whether that span has whole frames, at which the tracks must be as exact as at a moment. */
    bool skips_frames;
} pl_moment;

/* A frame this near a moment, in seconds, is that moment. */
#define PL_SAME_FRAME 1e-4

typedef PL_ARRAY(pl_moment) pl_moments;

typedef struct pl_motion {
    /* Writes `width` finite floats: each track's value in turn. */
    void (*evaluate)(void *context, double time, float *values);
    void *context;
    size_t width;
    const float *rest;
    double start;       /* the time that becomes 0 in the tracks */
    double frame_rate;  /* if any moment skips frames */
    size_t most_splits; /* how many samples it may take between the moments and frames */
} pl_motion;

typedef struct pl_baked {
    /* The caller sets each one's property and width. Times and values are blocks, and a track that
     * stays at rest gets no keys. Those of visibility are steps. */
    plinth_track *tracks;
    size_t track_count;
    uint32_t
        unkeyed;    /* as in plinth_hold: those of their properties that the file has no keys for */
    bool is_coarse; /* it needed more samples than it was allowed */
} pl_baked;

/* The tracks that pl_list_field_tracks lists have no more floats than this between them. */
#define PL_MOST_FIELD_FLOATS (sizeof(plinth_material) / sizeof(float))

/* Gives `baked` a block with a copy of `subject` for each field that can change in its camera,
 * light or material, or with one for its node's visibility. */
bool pl_list_field_tracks(pl_load *load, const plinth_track *subject, pl_baked *baked);

/* Writes the value that each of those tracks has in a camera, light or material. */
void pl_copy_fields(const pl_baked *baked, void *record, float *values);

/* There is at least one moment, and they are in order. They are used up. */
bool pl_sample_motion(pl_load *load, const pl_motion *motion, pl_moments *moments, pl_baked *baked);

/* Adds a track to the newest animation, whose duration is set, and frees its two blocks.
 * `previous`, zero at first, lets a track share its times with the one before. */
bool pl_add_baked_track(pl_builder *builder, plinth_track track, plinth_track *previous);

/* The same for a track that has just this one value. */
bool pl_add_constant_track(pl_builder *builder, plinth_track track, const float *value,
                           plinth_track *previous);

/* Adds those that have keys likewise, and the others as holds. */
bool pl_add_baked_tracks(pl_builder *builder, pl_baked *baked, plinth_track *previous);

/* Adds holds of a node's properties. A written file can't have holds, so where the model is only a
 * clip and options.keep_all is set, they become tracks. */
bool pl_hold_at_rest(pl_builder *builder, const plinth_node *node, uint32_t properties,
                     plinth_track *previous);

#endif
