/* The times at which a mixer's curves must be sampled: the take's ends, the keys, both sides of
 * each jump, and the whole frames between them. */
#ifndef PL_FORMATS_FBX_ANIMATION_MOMENTS_H
#define PL_FORMATS_FBX_ANIMATION_MOMENTS_H

#include "formats/fbx/animation/mixer.h"

typedef struct pl_fbx_moment {
    double time;
    /* Whether the span up to here is one of a run of keys on every frame. Those are an exporter's
     * samples, and what Euler angles do between them, such as a flip, is not meant. */
    bool ends_sampled_span;
} pl_fbx_moment;

typedef PL_ARRAY(pl_fbx_moment) pl_fbx_moments;

/* At least one, in order. Frames and repeated keys each add about `allowance` at most. */
bool pl_fbx_list_moments(const pl_fbx_mixer *mixer, size_t allowance, pl_fbx_moments *moments);

#endif
