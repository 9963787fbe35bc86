/* What an animation channel changes: a node's property, or what KHR_animation_pointer names. */
#ifndef PL_FORMATS_GLTF_TARGETS_H
#define PL_FORMATS_GLTF_TARGETS_H

#include "formats/gltf/gltf.h"

/* A track with no keys yet, and how it takes its numbers from the channel's. */
typedef struct pl_channel_target {
    plinth_track track;
    uint32_t stated_width; /* of each of the channel's values */
    uint32_t first;        /* the first component that it takes */
    float factor;
} pl_channel_target;

typedef PL_ARRAY(pl_channel_target) pl_channel_targets;

/* One channel may make several tracks, as when nodes share a light, or none, if it belongs to a
 * scene that is not loaded. If it can't be followed, that is a warning. */
bool pl_gltf_find_targets(pl_gltf *gltf, pl_json channel, pl_channel_targets *targets);

bool pl_gltf_skip_channel(pl_json channel, const char *why);

#endif
