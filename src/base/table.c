/* Open addressing with linear probing, at most half full. The probed slots are small, so that more
 * of them stay in cache, and point into a list of entries in the order of their adding. */
#include "base/table.h"

#include "base/memory.h"

typedef struct pl_table_slot {
    uint32_t hash;
    uint32_t entry; /* plus 1; 0 in a free slot */
} pl_table_slot;

typedef struct entry {
    pl_span name;
    uint64_t scope;
    uint32_t value;
} entry;

/* They follow the slots in one block, which has room for half as many. */
static entry *entries_of(const pl_table *table) {
    return (entry *)(table->slots + table->capacity);
}

uint64_t pl_hash_span(uint64_t scope, pl_span name) {
    uint64_t hash = pl_hash_mix(scope) + name.size;
    for (size_t at = 0; at < name.size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, name.start + at, PL_MIN(name.size - at, 8));
        hash = pl_hash_mix(hash ^ word);
    }
    return hash;
}

static uint32_t hash_in(const pl_table *table, uint64_t scope, pl_span name) {
    return (uint32_t)pl_hash_span(scope ^ table->seed, name);
}

/* The slot that holds the key, or the free one where it belongs. */
static pl_table_slot *probe(const pl_table *table, uint32_t hash, uint64_t scope, pl_span name) {
    for (size_t at = hash;; at++) {
        pl_table_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (slot->entry == 0) {
            return slot;
        }
        const entry *held = &entries_of(table)[slot->entry - 1];
        if (slot->hash == hash && held->scope == scope && pl_span_equals(held->name, name)) {
            return slot;
        }
    }
}

static bool grow_table(pl_load *load, pl_table *table) {
    pl_table grown = {.count = table->count, .capacity = PL_MAX(table->capacity * 2, 16)};
    /* Taken from an address, so that no file can be made to collide. No result depends on it. */
    grown.seed = pl_hash_mix((uintptr_t)load);
    grown.slots = pl_allocate(load, grown.capacity / 2, 2 * sizeof(pl_table_slot) + sizeof(entry));
    if (!grown.slots) {
        return false;
    }
    memset(grown.slots, 0, grown.capacity * sizeof(pl_table_slot));
    for (size_t i = 0; i < table->capacity; i++) {
        size_t at = table->slots[i].hash & (grown.capacity - 1);
        while (table->slots[i].entry > 0 && grown.slots[at].entry > 0) {
            at = (at + 1) & (grown.capacity - 1);
        }
        grown.slots[at] = table->slots[i].entry > 0 ? table->slots[i] : grown.slots[at];
    }
    if (table->count > 0) {
        memcpy(entries_of(&grown), entries_of(table), table->count * sizeof(entry));
    }
    pl_release(load, table->slots);
    *table = grown;
    return true;
}

uint32_t pl_table_find(const pl_table *table, uint64_t scope, pl_span name) {
    uint32_t number =
        table->count > 0 ? probe(table, hash_in(table, scope, name), scope, name)->entry : 0;
    return number > 0 ? entries_of(table)[number - 1].value : PL_NONE;
}

uint32_t *pl_table_place(pl_load *load, pl_table *table, uint64_t scope, pl_span name) {
    if (table->count * 2 >= table->capacity && !grow_table(load, table)) {
        return NULL;
    }
    uint32_t hash = hash_in(table, scope, name);
    pl_table_slot *slot = probe(table, hash, scope, name);
    if (slot->entry == 0) {
        const char *copy = name.size > 0 ? pl_scratch_string(load, name) : "";
        if (!copy) {
            return NULL;
        }
        entries_of(table)[table->count++] = (entry){{copy, name.size}, scope, PL_NONE};
        *slot = (pl_table_slot){hash, (uint32_t)table->count};
    }
    return &entries_of(table)[slot->entry - 1].value;
}
