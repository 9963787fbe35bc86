/* The clip as time samples. USD blends between those in straight lines, so steps and splines take
 * extra ones. An attribute's default value, which counts outside any time, is that at rest. */
#ifndef PL_WRITE_USD_SCHEMAS_TIMELINE_H
#define PL_WRITE_USD_SCHEMAS_TIMELINE_H

#include "write/usd/schemas/stage.h"

/* Gives each of stage->nodes its tracks. */
bool pl_usdz_sort_tracks(pl_usdz_stage *stage);

/* Whether the clip changes the node's transform. */
static inline bool pl_usdz_moves(const pl_usdz_node *node) {
    return node->tracks[PLINTH_PROPERTY_TRANSLATION] || node->tracks[PLINTH_PROPERTY_ROTATION] ||
           node->tracks[PLINTH_PROPERTY_SCALE] || node->tracks[PLINTH_PROPERTY_OUTER_SCALE];
}

static inline bool pl_usdz_has_outer_scale(const pl_usdz_stage *stage, const plinth_node *node) {
    static const float ones[3] = {1, 1, 1};
    return stage->nodes[node->index].tracks[PLINTH_PROPERTY_OUTER_SCALE] ||
           !pl_floats_equal(node->transform.outer_scale, ones, 3);
}

typedef struct pl_usdz_channel {
    const plinth_track *track;
    size_t offset; /* of the floats that it drives */
} pl_usdz_channel;

/* The floats of one attribute, such as all of a skeleton's rotations. Zero is none. */
typedef struct pl_usdz_motion {
    PL_ARRAY(float) floats;
    PL_ARRAY(pl_usdz_channel) channels; /* a later one overrules an earlier */
} pl_usdz_motion;

/* Adds floats at the end. `track` may be NULL. */
void pl_usdz_add_floats(pl_load *load, pl_usdz_motion *motion, const float *rest, size_t width,
                        const plinth_track *track);

/* Adds an attribute with the motion's values, and empties the motion. `encoding` is that of the
 * value, or of its items if `type` names an array. PL_CRATE_TOKEN is for visibility. */
void pl_usdz_animate(pl_usdz_stage *stage, uint32_t prim, const char *type, const char *name,
                     pl_crate_type encoding, pl_usdz_motion *motion);

/* The layer's start, end and rate, if anything has time samples. */
void pl_usdz_write_time_range(pl_usdz_stage *stage);

#endif
