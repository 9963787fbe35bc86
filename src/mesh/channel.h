/* The kinds of value that a vertex can have. A set of them is a bit mask. */
#ifndef PL_MESH_CHANNEL_H
#define PL_MESH_CHANNEL_H

#include "base/compiler.h"

#include <plinth/plinth.h>

#define PL_MOST_INFLUENCES 16

/* In the order of the default layout. */
typedef enum pl_channel_id {
    PL_POSITIONS,
    PL_NORMALS,
    PL_UVS,
    PL_COLORS,
    PL_TANGENTS,
    PL_MORE_UVS,
    PL_MORE_COLORS = PL_MORE_UVS + 7,
    PL_JOINTS = PL_MORE_COLORS + 3,
    PL_WEIGHTS, /* and then the joints and weights of each further set */
    PL_ORIGINS = PL_JOINTS + 2 * PL_MOST_INFLUENCES / 4, /* never in the scene; see origins.h */
    PL_CHANNEL_COUNT
} pl_channel_id;

#define PL_CHANNEL_BIT(id) (1U << (id))
#define PL_SKIN_CHANNELS (PL_CHANNEL_BIT(PL_ORIGINS) - PL_CHANNEL_BIT(PL_JOINTS))

/* The sets that most models have, for which the hottest loops have copies. */
enum {
    PL_BARE = PL_CHANNEL_BIT(PL_POSITIONS),
    PL_LIT = PL_BARE | PL_CHANNEL_BIT(PL_NORMALS),
    PL_MAPPED = PL_BARE | PL_CHANNEL_BIT(PL_UVS),
    PL_TEXTURED = PL_LIT | PL_MAPPED
};

typedef struct pl_channel_kind {
    plinth_semantic semantic;
    uint32_t set;
    uint32_t width;    /* how many floats make one value */
    float fallback[4]; /* for a vertex that lacks one; past `width`, for every vertex */
} pl_channel_kind;

/* In the header, so that a constant channel gives a constant width. */
static inline const pl_channel_kind *pl_kind_of(pl_channel_id id) {
    static const pl_channel_kind kinds[PL_CHANNEL_COUNT] = {
        [PL_POSITIONS] = {PLINTH_POSITION, 0, 3, {0, 0, 0, 1}},
        [PL_NORMALS] = {PLINTH_NORMAL, 0, 3, {0, 0, 1, 0}},
        [PL_UVS] = {PLINTH_UV, 0, 2, {0, 0, 0, 0}},
        [PL_COLORS] = {PLINTH_COLOR, 0, 4, {1, 1, 1, 1}},
        [PL_TANGENTS] = {PLINTH_TANGENT, 0, 4, {1, 0, 0, 1}},
        [PL_MORE_UVS] = {PLINTH_UV, 1, 2, {0, 0, 0, 0}},
        [PL_MORE_UVS + 1] = {PLINTH_UV, 2, 2, {0, 0, 0, 0}},
        [PL_MORE_UVS + 2] = {PLINTH_UV, 3, 2, {0, 0, 0, 0}},
        [PL_MORE_UVS + 3] = {PLINTH_UV, 4, 2, {0, 0, 0, 0}},
        [PL_MORE_UVS + 4] = {PLINTH_UV, 5, 2, {0, 0, 0, 0}},
        [PL_MORE_UVS + 5] = {PLINTH_UV, 6, 2, {0, 0, 0, 0}},
        [PL_MORE_UVS + 6] = {PLINTH_UV, 7, 2, {0, 0, 0, 0}},
        [PL_MORE_COLORS] = {PLINTH_COLOR, 1, 4, {1, 1, 1, 1}},
        [PL_MORE_COLORS + 1] = {PLINTH_COLOR, 2, 4, {1, 1, 1, 1}},
        [PL_MORE_COLORS + 2] = {PLINTH_COLOR, 3, 4, {1, 1, 1, 1}},
        [PL_JOINTS] = {PLINTH_JOINTS, 0, 4, {0, 0, 0, 0}},
        [PL_WEIGHTS] = {PLINTH_WEIGHTS, 0, 4, {1, 0, 0, 0}},
        [PL_JOINTS + 2] = {PLINTH_JOINTS, 1, 4, {0, 0, 0, 0}},
        [PL_WEIGHTS + 2] = {PLINTH_WEIGHTS, 1, 4, {0, 0, 0, 0}},
        [PL_JOINTS + 4] = {PLINTH_JOINTS, 2, 4, {0, 0, 0, 0}},
        [PL_WEIGHTS + 4] = {PLINTH_WEIGHTS, 2, 4, {0, 0, 0, 0}},
        [PL_JOINTS + 6] = {PLINTH_JOINTS, 3, 4, {0, 0, 0, 0}},
        [PL_WEIGHTS + 6] = {PLINTH_WEIGHTS, 3, 4, {0, 0, 0, 0}},
        [PL_ORIGINS] = {PLINTH_POSITION, UINT32_MAX, 2, {0, 0, 0, 0}},
    };
    return &kinds[id];
}

static inline uint32_t pl_channel_width(pl_channel_id id) {
    return pl_kind_of(id)->width;
}

/* Two overlapping moves cover a value of two to four floats. */
static inline void pl_copy_value(float *to, const float *from, size_t width) {
    memcpy(to, from, 2 * sizeof(float));
    memcpy(to + width - 2, from + width - 2, 2 * sizeof(float));
}

/* PL_CHANNEL_COUNT if there is none for it. */
pl_channel_id pl_find_channel(plinth_semantic semantic, uint32_t set);

/* The four floats of a vertex that lacks an attribute, of any semantic and set. */
const float *pl_fallback_of(plinth_semantic semantic, uint32_t set);

/* How many of an attribute's components an unsigned type stores as n/2 + 1/2. */
static inline uint32_t pl_signed_components(const plinth_attribute *attribute) {
    uint32_t width = attribute->semantic == PLINTH_NORMAL    ? 3
                     : attribute->semantic == PLINTH_TANGENT ? 4
                                                             : 0;
    return PL_MIN(width, attribute->component_count);
}

/* Where a channel starts, in floats, in a vertex that has `channels`. */
uint32_t pl_channel_offset(uint32_t channels, pl_channel_id id);

static inline uint32_t pl_vertex_width(uint32_t channels) {
    return pl_channel_offset(channels, PL_CHANNEL_COUNT);
}

/* Whether plinth made the normals, and so must also say how morph targets turn them. */
typedef enum pl_made_normals {
    PL_MADE_NONE,
    PL_MADE_SMOOTH,
    PL_MADE_FLAT
} pl_made_normals;

/* The channels that the options' layout has a place for; all, if there is no layout. One that has
 * joints and weights wants every set, to choose from. */
uint32_t pl_wanted_channels(const plinth_options *options);

#endif
