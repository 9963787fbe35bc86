/* In a large mesh a corner's bucket is simply its position index. Neighbouring faces use nearby
 * positions, so the table is walked almost in order, where a real hash would miss the cache at
 * every corner. A small mesh's table fits in cache anyway, and there a real hash keeps the chains
 * shorter. It also takes over in a large mesh if one position has very many vertices. */
#include "mesh/weld.h"

#include "base/table.h"

#define SMALL_MESH_CORNERS 16384
#define LONGEST_CHAIN 48
#define PREFETCH_DISTANCE 256 /* in indices or floats */

static size_t power_of_two_from(size_t least) {
    size_t power = 2;
    while (power < least) {
        power *= 2;
    }
    return power;
}

static bool clear_buckets(pl_load *load, pl_welder *welder, size_t least) {
    size_t count = power_of_two_from(least);
    welder->buckets.count = count;
    welder->shift = 64 - pl_lowest_bit(count);
    uint64_t base = (uint64_t)welder->base + welder->vertex_count;
    if (count <= welder->buckets.capacity && base + welder->corner_count <= UINT32_MAX) {
        welder->base = (uint32_t)base;
        return true;
    }
    welder->base = 0;
    pl_release(load, welder->buckets.items);
    welder->buckets.items = pl_allocate_zeroed(load, count, sizeof(uint32_t));
    welder->buckets.capacity = welder->buckets.items ? count : 0;
    return welder->buckets.items != NULL;
}

/* Taken from an address, so that no file can be made to collide. The result never depends on it. */
static uint64_t pick_multiplier(const pl_welder *welder) {
    return pl_hash_mix((uintptr_t)welder->source) | 1;
}

uint32_t pl_keyed_channels(const pl_source *source, const pl_source_part *part) {
    uint32_t keyed = PL_BARE;
    for (uint32_t left = part->channels; left; left &= left - 1) {
        pl_channel_id id = pl_lowest_bit(left);
        keyed |= source->channels[id].indices ? PL_CHANNEL_BIT(id) : 0;
    }
    return keyed;
}

/* The corners' share of the source's. */
static size_t expected_positions(const pl_source *source, uint32_t corner_count) {
    uint64_t all = source->channels[PL_POSITIONS].count;
    return (size_t)PL_MIN(all * corner_count / source->corner_count, corner_count);
}

bool pl_weld_begin(pl_load *load, pl_welder *welder, const pl_source *source, uint32_t keyed,
                   uint32_t corner_count, uint32_t *keys) {
    welder->source = source;
    welder->keyed = keyed;
    welder->keys = keys;
    bool small = corner_count <= SMALL_MESH_CORNERS;
    welder->multiplier = small ? pick_multiplier(welder) : 0;
    welder->corner_count = corner_count;
    size_t buckets = small ? (size_t)corner_count * 8 : expected_positions(source, corner_count);
    bool is_cleared = clear_buckets(load, welder, buckets);
    welder->vertex_count = 0;
    return is_cleared;
}

PL_SPECIALIZED uint32_t link_in(const pl_welder *welder, const uint32_t *bucket) {
    return PL_MAX(*bucket, welder->base) - welder->base;
}

/* The functions below take `keyed` apart from the welder, so that it can be a constant. */

/* Runs a block for each keyed channel from `first` on. Only the common ones are unrolled, which
 * keeps the code small where `keyed` is no constant. */
#define FOR_EACH_KEYED(id, keyed, first, ...)                                                      \
    do {                                                                                           \
        PL_UNROLLED                                                                                \
        for (pl_channel_id id = (first); (id) <= PL_MORE_UVS; (id)++) {                            \
            if ((keyed)&PL_CHANNEL_BIT(id)) {                                                      \
                __VA_ARGS__                                                                        \
            }                                                                                      \
        }                                                                                          \
        for (uint32_t left = (keyed) & ~(2 * PL_CHANNEL_BIT(PL_MORE_UVS) - 1); left;               \
             left &= left - 1) {                                                                   \
            const pl_channel_id id = pl_lowest_bit(left);                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    } while (0)

/* Every value has two to four floats, so its first and its last eight bytes cover it. */
typedef struct value_bits {
    uint64_t head, tail;
} value_bits;

PL_SPECIALIZED value_bits bits_of(const pl_source *source, uint32_t keyed, pl_channel_id id,
                                  const uint32_t *key) {
    size_t width = pl_channel_width(id);
    const float *value = source->channels[id].values + key[pl_place_in_key(keyed, id)] * width;
    return (value_bits){pl_load_u64(value), width > 2 ? pl_load_u64(value + width - 2) : 0};
}

/* The top bits of a product depend on all of the factor's, so the bucket is taken from those. */
PL_SPECIALIZED uint32_t hash_of(const pl_welder *welder, uint32_t keyed, const uint32_t *key) {
    uint64_t hash = key[0];
    FOR_EACH_KEYED(id, keyed, PL_POSITIONS + 1, {
        value_bits bits = bits_of(welder->source, keyed, id, key);
        hash += bits.head;
        if (keyed >> id > 1 || pl_channel_width(id) > 2) {
            hash *= welder->multiplier;
            hash = (hash << 32 | hash >> 32) + bits.tail;
        }
    });
    return (uint32_t)(hash * welder->multiplier >> welder->shift);
}

PL_SPECIALIZED bool have_same_indices(uint32_t keyed, const uint32_t *a, const uint32_t *b) {
    uint32_t difference = 0;
    FOR_EACH_KEYED(id, keyed, PL_POSITIONS, {
        difference |= a[pl_place_in_key(keyed, id)] ^ b[pl_place_in_key(keyed, id)];
    });
    return difference == 0;
}

/* Maya and many scripts list a normal or uv anew for each corner that has it. */
PL_SPECIALIZED bool have_same_values(const pl_source *source, uint32_t keyed, const uint32_t *a,
                                     const uint32_t *b) {
    uint64_t difference = 0;
    FOR_EACH_KEYED(id, keyed, PL_POSITIONS + 1, {
        value_bits of_a = bits_of(source, keyed, id, a);
        value_bits of_b = bits_of(source, keyed, id, b);
        difference |= (of_a.head ^ of_b.head) | (of_a.tail ^ of_b.tail);
    });
    return difference == 0;
}

/* Follows a chain to the key's vertex, or to 0. Adds the links that it passes to `steps`. */
PL_SPECIALIZED size_t follow_chain(const pl_welder *welder, uint32_t keyed, size_t link,
                                   const uint32_t *key, size_t *steps) {
    for (; link; link = welder->older.items[link - 1], ++*steps) {
        const uint32_t *other =
            welder->keys + (link - 1) * pl_place_in_key(keyed, PL_CHANNEL_COUNT);
        if (other[0] == key[0] && have_same_values(welder->source, keyed, key, other)) {
            break;
        }
    }
    return link;
}

/* A batch of corners, with all that the innermost loop needs near to hand. */
typedef struct batch {
    const uint32_t *indices[PL_CHANNEL_COUNT];
    uint32_t *vertices;
    size_t count;
} batch;

PL_SPECIALIZED void read_key(const batch *corners, uint32_t keyed, size_t i, uint32_t *key) {
    FOR_EACH_KEYED(id, keyed, PL_POSITIONS,
                   { key[pl_place_in_key(keyed, id)] = corners->indices[id][i]; });
}

PL_SPECIALIZED size_t add_vertex(pl_welder *welder, uint32_t keyed, const uint32_t *key,
                                 uint32_t *bucket) {
    size_t vertex = welder->vertex_count++;
    FOR_EACH_KEYED(id, keyed, PL_POSITIONS, {
        welder
            ->keys[vertex * pl_place_in_key(keyed, PL_CHANNEL_COUNT) + pl_place_in_key(keyed, id)] =
            key[pl_place_in_key(keyed, id)];
    });
    welder->older.items[vertex] = link_in(welder, bucket);
    *bucket = welder->base + (uint32_t)vertex + 1;
    return vertex + 1;
}

/* Returns how many corners it welded: fewer than all if it met too long a chain. If `hashed`, their
 * `vertices` come with their buckets. */
PL_SPECIALIZED size_t look_up_corners(pl_welder *shared, uint32_t keyed, bool hashed,
                                      batch corners) {
    const size_t key_size = pl_place_in_key(keyed, PL_CHANNEL_COUNT);
    pl_welder welder = *shared; /* a copy, which the compiler knows that no store changes */
    for (size_t i = 0; i < corners.count; i++) {
        uint32_t key[PL_CHANNEL_COUNT];
        read_key(&corners, keyed, i, key);
        uint32_t *bucket = welder.buckets.items +
                           (hashed ? corners.vertices[i] : key[0] & (welder.buckets.count - 1));
        size_t link = link_in(&welder, bucket);
        if (link &&
            PL_UNLIKELY(!have_same_indices(keyed, key, welder.keys + (link - 1) * key_size))) {
            size_t steps = 0;
            link = follow_chain(shared, keyed, link, key, &steps);
            corners.count = !hashed && steps > LONGEST_CHAIN ? i + 1 : corners.count;
        }
        corners.vertices[i] = (uint32_t)(link ? link : add_vertex(&welder, keyed, key, bucket)) - 1;
    }
    shared->vertex_count = welder.vertex_count;
    return corners.count;
}

PL_SPECIALIZED uint32_t bucket_of(const pl_welder *welder, uint32_t keyed, const uint32_t *key) {
    return welder->multiplier ? hash_of(welder, keyed, key)
                              : key[0] & (uint32_t)(welder->buckets.count - 1);
}

/* Hashing is a loop of its own, where no mispredicted branch holds up its loads. */
PL_SPECIALIZED size_t weld_corners(pl_welder *welder, uint32_t keyed, size_t first, size_t count,
                                   uint32_t *vertices) {
    batch corners;
    corners.vertices = vertices;
    corners.count = count;
    FOR_EACH_KEYED(id, keyed, PL_POSITIONS,
                   { corners.indices[id] = welder->source->channels[id].indices + first; });
    if (!welder->multiplier) {
        return look_up_corners(welder, keyed, false, corners);
    }
    const pl_welder unchanging = *welder;
    for (size_t i = 0; i < count; i++) {
        uint32_t key[PL_CHANNEL_COUNT];
        read_key(&corners, keyed, i, key);
        vertices[i] = hash_of(&unchanging, keyed, key);
        FOR_EACH_KEYED(id, keyed, PL_POSITIONS, {
            size_t index = key[pl_place_in_key(keyed, id)];
            PL_PREFETCH(corners.indices[id] + i + PREFETCH_DISTANCE);
            PL_PREFETCH(unchanging.source->channels[id].values + index * pl_channel_width(id) +
                        PREFETCH_DISTANCE);
        });
    }
    return look_up_corners(welder, keyed, true, corners);
}

static PL_NOINLINE size_t weld_some(pl_welder *welder, size_t first, size_t count,
                                    uint32_t *vertices) {
    switch (welder->keyed) {
    case PL_BARE: return weld_corners(welder, PL_BARE, first, count, vertices);
    case PL_LIT: return weld_corners(welder, PL_LIT, first, count, vertices);
    case PL_MAPPED: return weld_corners(welder, PL_MAPPED, first, count, vertices);
    case PL_TEXTURED: return weld_corners(welder, PL_TEXTURED, first, count, vertices);
    default: return weld_corners(welder, welder->keyed, first, count, vertices);
    }
}

static bool switch_to_hashing(pl_load *load, pl_welder *welder) {
    welder->multiplier = pick_multiplier(welder);
    if (!clear_buckets(load, welder, welder->corner_count)) {
        return false;
    }
    size_t key_size = pl_place_in_key(welder->keyed, PL_CHANNEL_COUNT);
    for (uint32_t vertex = 0; vertex < welder->vertex_count; vertex++) {
        uint32_t *bucket =
            &welder->buckets
                 .items[bucket_of(welder, welder->keyed, welder->keys + vertex * key_size)];
        welder->older.items[vertex] = link_in(welder, bucket);
        *bucket = welder->base + vertex + 1;
    }
    return true;
}

bool pl_weld(pl_load *load, pl_welder *welder, uint32_t first_corner, uint32_t count,
             uint32_t *vertices) {
    /* A smooth mesh has a vertex for every four to six corners. */
    size_t usual = welder->vertex_count == 0 ? welder->corner_count / 7 * 2 : 0;
    welder->older.count = welder->vertex_count;
    if (!PL_RESERVE(load, &welder->older, PL_MAX(usual, count))) {
        return false;
    }
    size_t done = weld_some(welder, first_corner, count, vertices);
    if (done < count) {
        if (!switch_to_hashing(load, welder)) {
            return false;
        }
        weld_some(welder, first_corner + done, count - done, vertices + done);
    }
    return true;
}

void pl_weld_find(const pl_welder *welder, const uint32_t *keys, uint32_t count, uint8_t mark,
                  uint8_t *marks, uint32_t *vertices) {
    const pl_welder own = *welder;
    size_t key_size = pl_place_in_key(own.keyed, PL_CHANNEL_COUNT);
    for (uint32_t i = 0; i < count; i++, keys += key_size) {
        size_t link = link_in(&own, &own.buckets.items[bucket_of(&own, own.keyed, keys)]);
        size_t steps = 0;
        link = link && marks[i] > mark ? follow_chain(welder, own.keyed, link, keys, &steps) : 0;
        if (link) {
            marks[i] = mark;
            vertices[i] = (uint32_t)link - 1;
        }
    }
}

void pl_weld_release(pl_load *load, pl_welder *welder) {
    pl_release(load, welder->buckets.items);
    pl_release(load, welder->older.items);
    *welder = (pl_welder){0};
}
