/* Finds the corners that are the same vertex: those with one position index and equal values in
 * every other channel. Vertices are numbered in the order of their first corners. */
#ifndef PL_MESH_WELD_H
#define PL_MESH_WELD_H

#include "mesh/source.h"

/* A vertex is recorded as a key: its index in each keyed channel, in channel order. Those are the
 * positions, and the part's other channels that have indices of their own. Sets of channels are
 * bit masks. */
uint32_t pl_keyed_channels(const pl_source *source, const pl_source_part *part);

/* Where in a key a channel's index is. For PL_CHANNEL_COUNT, the key's size. */
static inline uint32_t pl_place_in_key(uint32_t keyed, pl_channel_id channel) {
    return pl_count_bits(keyed & (PL_CHANNEL_BIT(channel) - 1));
}

/* Zero is ready for pl_weld_begin, and its memory serves one weld after another. */
typedef struct pl_welder {
    const pl_source *source;
    uint32_t keyed;
    uint32_t corner_count, vertex_count;
    uint32_t *keys;

    /* A chained hash table. Both arrays hold links: a vertex's number plus one, or 0 for none. In
     * the buckets `base` is added, so that raising it empties them all. */
    PL_ARRAY(uint32_t) buckets;
    uint32_t base;
    PL_ARRAY(uint32_t) older; /* for each vertex, the next in its bucket */
    uint64_t multiplier;      /* of the hash; 0 while the position index serves as the hash */
    unsigned shift;           /* leaves as many bits of a hash as number the buckets */
} pl_welder;

/* Starts on at most `corner_count` corners. `keys` must have room for as many. */
bool pl_weld_begin(pl_load *load, pl_welder *welder, const pl_source *source, uint32_t keyed,
                   uint32_t corner_count, uint32_t *keys);

/* Writes the vertex of each of `count` corners. False if the load failed. */
bool pl_weld(pl_load *load, pl_welder *welder, uint32_t first_corner, uint32_t count,
             uint32_t *vertices);

/* Looks for each of `count` keys whose mark is above `mark`. If the welder has such a vertex, sets
 * the key's vertex and lowers its mark to `mark`. Threads may look at once. */
void pl_weld_find(const pl_welder *welder, const uint32_t *keys, uint32_t count, uint8_t mark,
                  uint8_t *marks, uint32_t *vertices);

void pl_weld_release(pl_load *load, pl_welder *welder);

#endif
