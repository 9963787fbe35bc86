/* In a large mesh a corner's bucket is simply its position index. Neighbouring faces use nearby
 * positions, so the table is walked almost in order, where a real hash would miss the cache at
 * every corner. A small mesh's table fits in cache anyway, and there a real hash keeps the chains
 * shorter. It also takes over in a large mesh if one position has very many vertices. */
#include "mesh/weld.h"

#include "base/table.h"

#define SMALL_MESH_CORNERS 16384
#define LONGEST_CHAIN 48

static size_t power_of_two_from(size_t least) {
    size_t power = 1;
    while (power < least) {
        power *= 2;
    }
    return power;
}

static bool clear_buckets(pl_load *load, pl_welder *welder, size_t least) {
    size_t count = power_of_two_from(least);
    welder->buckets.count = count;
    if (count <= welder->buckets.capacity) {
        memset(welder->buckets.items, 0, count * sizeof(uint32_t));
        return true;
    }
    pl_release(load, welder->buckets.items);
    welder->buckets.items = pl_allocate_zeroed(load, count, sizeof(uint32_t));
    welder->buckets.capacity = welder->buckets.items ? count : 0;
    return welder->buckets.items != NULL;
}

/* Taken from an address, so that no file can be made to collide. The result never depends on it. */
static uint64_t pick_multiplier(const pl_welder *welder) {
    return pl_hash_mix((uintptr_t)welder->positions) | 1;
}

bool pl_weld_begin(pl_load *load, pl_welder *welder, const pl_source *source, uint32_t channels,
                   uint32_t corner_count, uint32_t *first_corners) {
    welder->positions = source->channels[PL_POSITIONS].indices;
    welder->channel_count = 0;
    for (pl_channel_id id = PL_POSITIONS + 1; id < PL_CHANNEL_COUNT; id++) {
        const pl_channel *channel = &source->channels[id];
        if (channels >> id & 1 && channel->indices) {
            welder->channels[welder->channel_count++] =
                (pl_weld_channel){channel->indices, channel->values, pl_channel_width(id)};
        }
    }
    welder->vertex_count = 0;
    welder->first_corners = first_corners;
    bool small = corner_count <= SMALL_MESH_CORNERS;
    welder->multiplier = small ? pick_multiplier(welder) : 0;
    welder->older.count = 0;
    size_t buckets = small ? (size_t)corner_count * 4
                           : PL_MIN(corner_count, source->channels[PL_POSITIONS].count);
    if (!clear_buckets(load, welder, buckets) || !PL_RESERVE(load, &welder->older, corner_count)) {
        return false;
    }
    welder->older.count = corner_count;
    return true;
}

/* Every value has two floats or more, so its first and its last eight bytes cover it. */
typedef struct value_bits {
    uint64_t head, tail;
} value_bits;

PL_SPECIALIZED value_bits bits_of(const pl_weld_channel *channel, uint32_t corner) {
    const float *value = channel->values + (size_t)channel->indices[corner] * channel->width;
    return (value_bits){pl_load_u64(value), pl_load_u64(value + channel->width - 2)};
}

PL_SPECIALIZED size_t bucket_of(const pl_welder *welder, uint32_t channel_count, bool hashed,
                                uint32_t corner) {
    uint64_t hash = welder->positions[corner];
    if (hashed) {
        for (uint32_t i = 0; i < channel_count; i++) {
            value_bits bits = bits_of(&welder->channels[i], corner);
            hash = (hash + bits.head) * welder->multiplier;
            hash = (hash << 32 | hash >> 32) + bits.tail;
        }
        hash *= welder->multiplier;
        hash = (hash ^ hash >> 32) * welder->multiplier >> 32;
    }
    return hash & (welder->buckets.count - 1);
}

PL_SPECIALIZED bool are_same_vertex(const pl_welder *welder, uint32_t channel_count, uint32_t a,
                                    uint32_t b) {
    uint32_t index_difference = welder->positions[a] ^ welder->positions[b];
    uint64_t value_difference = index_difference;
    for (uint32_t i = 0; i < channel_count; i++) {
        index_difference |= welder->channels[i].indices[a] ^ welder->channels[i].indices[b];
    }
    if (index_difference == 0) {
        return true;
    }
    /* Maya and many scripts list a normal or uv anew for each corner that has it. */
    for (uint32_t i = 0; i < channel_count; i++) {
        value_bits of_a = bits_of(&welder->channels[i], a);
        value_bits of_b = bits_of(&welder->channels[i], b);
        value_difference |= (of_a.head ^ of_b.head) | (of_a.tail ^ of_b.tail);
    }
    return value_difference == 0;
}

/* Returns how many corners it welded: fewer than `count` if it met too long a chain. */
PL_SPECIALIZED uint32_t weld_corners(pl_welder *shared, uint32_t channel_count, bool hashed,
                                     uint32_t first_corner, uint32_t count, uint32_t *vertices) {
    pl_welder welder = *shared; /* a copy, which the compiler knows that no store changes */
    uint32_t done = 0;
    for (uint32_t longest = 0; done < count && (hashed || longest < LONGEST_CHAIN); done++) {
        uint32_t corner = first_corner + done;
        uint32_t *bucket = &welder.buckets.items[bucket_of(&welder, channel_count, hashed, corner)];
        uint32_t link = *bucket;
        for (longest = 0; link && !are_same_vertex(&welder, channel_count, corner,
                                                   welder.first_corners[link - 1]);
             longest++) {
            link = welder.older.items[link - 1];
        }
        if (!link) {
            welder.first_corners[welder.vertex_count] = corner;
            welder.older.items[welder.vertex_count] = *bucket;
            link = *bucket = ++welder.vertex_count;
        }
        vertices[done] = link - 1;
    }
    shared->vertex_count = welder.vertex_count;
    return done;
}

PL_SPECIALIZED uint32_t weld_any_channels(pl_welder *welder, bool hashed, uint32_t first_corner,
                                          uint32_t count, uint32_t *vertices) {
    switch (welder->channel_count) {
    case 0: return weld_corners(welder, 0, hashed, first_corner, count, vertices);
    case 1: return weld_corners(welder, 1, hashed, first_corner, count, vertices);
    case 2: return weld_corners(welder, 2, hashed, first_corner, count, vertices);
    default:
        return weld_corners(welder, welder->channel_count, hashed, first_corner, count, vertices);
    }
}

static bool switch_to_hashing(pl_load *load, pl_welder *welder) {
    welder->multiplier = pick_multiplier(welder);
    if (!clear_buckets(load, welder, welder->older.count)) {
        return false;
    }
    for (uint32_t vertex = 0; vertex < welder->vertex_count; vertex++) {
        size_t bucket =
            bucket_of(welder, welder->channel_count, true, welder->first_corners[vertex]);
        welder->older.items[vertex] = welder->buckets.items[bucket];
        welder->buckets.items[bucket] = vertex + 1;
    }
    return true;
}

bool pl_weld(pl_load *load, pl_welder *welder, uint32_t first_corner, uint32_t count,
             uint32_t *vertices) {
    uint32_t done = 0;
    if (!welder->multiplier) {
        done = weld_any_channels(welder, false, first_corner, count, vertices);
        if (done < count && !switch_to_hashing(load, welder)) {
            return false;
        }
    }
    if (done < count) {
        weld_any_channels(welder, true, first_corner + done, count - done, vertices + done);
    }
    return true;
}

uint32_t pl_weld_find(const pl_welder *welder, uint32_t corner) {
    size_t bucket = bucket_of(welder, welder->channel_count, welder->multiplier != 0, corner);
    uint32_t link = welder->buckets.items[bucket];
    while (link && !are_same_vertex(welder, welder->channel_count, corner,
                                    welder->first_corners[link - 1])) {
        link = welder->older.items[link - 1];
    }
    return link - 1;
}

void pl_weld_release(pl_load *load, pl_welder *welder) {
    pl_release(load, welder->buckets.items);
    pl_release(load, welder->older.items);
    *welder = (pl_welder){0};
}
