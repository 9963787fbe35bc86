/* Morph targets as a source holds them: a list of deltas for each channel that a target changes.
 * Sparse deltas are chained to their positions, so a vertex finds all of its own by its origin (see
 * origins.h), in a time that doesn't depend on how many targets leave it alone. */
#ifndef PL_MESH_MORPHS_H
#define PL_MESH_MORPHS_H

#include "mesh/origins.h"

/* A tangent's w doesn't morph. */
static inline uint32_t pl_delta_width(pl_channel_id id) {
    return id == PL_TANGENTS ? 3 : pl_channel_width(id);
}

/* Of two to four floats. */
static inline bool pl_delta_moves(const float *delta, size_t width) {
    return delta[0] != 0 || delta[1] != 0 || delta[width - 2] != 0 || delta[width - 1] != 0;
}

/* Which of its source's positions one of a geometry's origins stands for. */
static inline uint32_t pl_position_at(const pl_source *source, const float origin[2]) {
    return (uint32_t)(pl_origin_at(origin) - source->first_origin);
}

/* The first of a position's sparse deltas, and the one after another. NULL ends them. */
static inline const pl_delta_link *pl_first_link(const pl_source *source, uint32_t position) {
    uint32_t link = source->first_links ? source->first_links[position] : 0;
    return link ? &source->links.items[link - 1] : NULL;
}

static inline const pl_delta_link *pl_next_link(const pl_source *source,
                                                const pl_delta_link *link) {
    return link->next ? &source->links.items[link->next - 1] : NULL;
}

/* Once the source has its positions: takes over a block of finite deltas. Targets must come in
 * order, each below the morph_count of every mesh with a part in this source.
 *
 * `positions` says which each delta moves, in any order, or PL_NONE for none; the last of several
 * for one position counts. If it is NULL there is a delta for each position. */
bool pl_add_deltas(pl_load *load, pl_source *source, pl_deltas deltas, const uint32_t *positions);

#endif
