/* Finds the corners that are the same vertex: those with one position index and equal values in
 * every other channel. Vertices are numbered in the order of their first corners. */
#ifndef PL_MESH_WELD_H
#define PL_MESH_WELD_H

#include "mesh/source.h"

/* A channel in which corners of one position may differ. */
typedef struct pl_weld_channel {
    const uint32_t *indices;
    const float *values;
    uint32_t width;
} pl_weld_channel;

/* Zero is ready for pl_weld_begin, and its memory serves one weld after another. */
typedef struct pl_welder {
    const uint32_t *positions; /* each corner's index */
    pl_weld_channel channels[PL_CHANNEL_COUNT - 1];
    uint32_t channel_count;

    uint32_t vertex_count;
    uint32_t *first_corners; /* of each vertex */

    /* A chained hash table. Both arrays hold a vertex's number plus one, or 0 for none. */
    PL_ARRAY(uint32_t) buckets;
    PL_ARRAY(uint32_t) older; /* for each vertex, the next in its bucket */
    uint64_t multiplier;      /* of the hash; 0 while the position index serves as the hash */
} pl_welder;

/* Starts on at most `corner_count` corners that have these `channels`. `first_corners` must have
 * room for as many. */
bool pl_weld_begin(pl_load *load, pl_welder *welder, const pl_source *source, uint32_t channels,
                   uint32_t corner_count, uint32_t *first_corners);

/* Writes the vertex of each of `count` corners. False if the load failed. */
bool pl_weld(pl_load *load, pl_welder *welder, uint32_t first_corner, uint32_t count,
             uint32_t *vertices);

/* The vertex that this corner would be welded to, or PL_NONE. Threads may look at once. */
uint32_t pl_weld_find(const pl_welder *welder, uint32_t corner);

void pl_weld_release(pl_load *load, pl_welder *welder);

#endif
