/* Adds values to a source that lie between those that it has, for the corners that cutting makes.
 */
#ifndef PL_MESH_TILES_BLENDS_H
#define PL_MESH_TILES_BLENDS_H

#include "mesh/source.h"

/* A value `share` of the way between two others, which may be earlier blends. */
typedef struct pl_blend {
    uint32_t from, to;
    float share;
} pl_blend;

typedef PL_ARRAY(pl_blend) pl_blends;

/* Appends each list's blends to its channel. Those of the positions also go to all that is indexed
 * as they are: channels with no indices, skin weights, morph targets and custom attributes. */
bool pl_append_blends(pl_load *load, pl_source *source, const pl_blends blends[PL_CHANNEL_COUNT]);

#endif
