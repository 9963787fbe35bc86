/* Open addressing with linear probing, at most half full. */
#include "base/table.h"

#include "base/memory.h"

typedef struct pl_table_entry {
    pl_span name; /* its start is NULL in a free entry */
    uint64_t scope;
    uint32_t hash;
    uint32_t value;
} pl_table_entry;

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

/* The entry that holds the key, or the free one where it belongs. */
static pl_table_entry *probe(const pl_table *table, uint32_t hash, uint64_t scope, pl_span name) {
    for (size_t at = hash;; at++) {
        pl_table_entry *entry = &table->entries[at & (table->capacity - 1)];
        if (!entry->name.start ||
            (entry->hash == hash && entry->scope == scope && pl_span_equals(entry->name, name))) {
            return entry;
        }
    }
}

static bool grow_table(pl_load *load, pl_table *table) {
    pl_table grown = {.count = table->count, .capacity = PL_MAX(table->capacity * 2, 16)};
    /* Taken from an address, so that no file can be made to collide. No result depends on it. */
    grown.seed = pl_hash_mix((uintptr_t)load);
    grown.entries = pl_allocate_zeroed(load, grown.capacity, sizeof *grown.entries);
    if (!grown.entries) {
        return false;
    }
    for (size_t i = 0; i < table->capacity; i++) {
        const pl_table_entry *entry = &table->entries[i];
        if (entry->name.start) {
            *probe(&grown, entry->hash, entry->scope, entry->name) = *entry;
        }
    }
    pl_release(load, table->entries);
    *table = grown;
    return true;
}

uint32_t pl_table_find(const pl_table *table, uint64_t scope, pl_span name) {
    if (table->count == 0) {
        return PL_NONE;
    }
    const pl_table_entry *entry = probe(table, hash_in(table, scope, name), scope, name);
    return entry->name.start ? entry->value : PL_NONE;
}

uint32_t *pl_table_place(pl_load *load, pl_table *table, uint64_t scope, pl_span name) {
    if (table->count * 2 >= table->capacity && !grow_table(load, table)) {
        return NULL;
    }
    uint32_t hash = hash_in(table, scope, name);
    pl_table_entry *entry = probe(table, hash, scope, name);
    if (!entry->name.start) {
        const char *copy = name.size > 0 ? pl_scratch_string(load, name) : "";
        if (!copy) {
            return NULL;
        }
        *entry = (pl_table_entry){{copy, name.size}, scope, hash, PL_NONE};
        table->count++;
    }
    return &entry->value;
}
