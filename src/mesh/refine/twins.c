/* Finds equal vertices with an open-addressed hash table. */
#include "mesh/refine/twins.h"

#include "base/table.h"

/* Which of a vertex's floats are compared. */
typedef struct key {
    uint32_t offsets[4 * PL_CHANNEL_COUNT];
    uint32_t size;
} key;

static key key_of(const pl_geometry *geometry, uint32_t channels) {
    key made = {0};
    for (uint32_t left = channels & geometry->channels; left; left &= left - 1) {
        pl_channel_id id = pl_lowest_bit(left);
        for (uint32_t i = 0; i < pl_channel_width(id); i++) {
            made.offsets[made.size++] = pl_channel_offset(geometry->channels, id) + i;
        }
    }
    return made;
}

static uint64_t hash_vertex(const key *compared, const float *vertex) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < compared->size; i++) {
        float value = vertex[compared->offsets[i]] + 0.0F; /* turns -0 into 0 */
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = pl_hash_mix(hash + bits);
    }
    return hash;
}

static bool are_twins(const key *compared, const float *a, const float *b) {
    for (uint32_t i = 0; i < compared->size; i++) {
        if (a[compared->offsets[i]] != b[compared->offsets[i]]) {
            return false;
        }
    }
    return true;
}

uint32_t *pl_allocate_slots(pl_load *load, size_t count, size_t *mask) {
    size_t size = 2;
    while (size <= count + count / 2) {
        size *= 2;
    }
    *mask = size - 1;
    uint32_t *slots = pl_allocate(load, size, sizeof *slots);
    return slots ? memset(slots, 0xFF, size * sizeof *slots) : NULL;
}

uint32_t *pl_find_twins(pl_load *load, const pl_geometry *geometry, uint32_t channels) {
    size_t mask;
    uint32_t *slots = pl_allocate_slots(load, geometry->vertex_count, &mask);
    uint32_t *twins = pl_allocate(load, geometry->vertex_count, sizeof *twins);
    if (!slots || !twins) {
        return NULL;
    }
    key compared = key_of(geometry, channels);
    size_t width = geometry->width;
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        const float *vertex = geometry->vertices + i * width;
        size_t at = hash_vertex(&compared, vertex) & mask;
        while (slots[at] != PL_NONE &&
               !are_twins(&compared, vertex, geometry->vertices + slots[at] * width)) {
            at = (at + 1) & mask;
        }
        twins[i] = slots[at] = PL_MIN(slots[at], i);
    }
    pl_release(load, slots);
    return twins;
}
