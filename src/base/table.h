/* A hash table from names to numbers, in a load's scratch memory. Zero is an empty table. */
#ifndef PL_BASE_TABLE_H
#define PL_BASE_TABLE_H

#include "base/span.h"

typedef struct pl_table {
    struct pl_table_slot *slots;
    size_t count, capacity;
    uint64_t seed;
} pl_table;

/* A key is a name within a scope, such as its parent's index. Use scope 0 if there is just one. */

/* The key's value, or PL_NONE. */
uint32_t pl_table_find(const pl_table *table, uint64_t scope, pl_span name);

/* Where the key's value is, until the next call; PL_NONE is there if the key is new. The name is
 * copied. NULL if the load failed. */
uint32_t *pl_table_place(pl_load *load, pl_table *table, uint64_t scope, pl_span name);

/* The same in every load, unlike the hashes within a table. */
uint64_t pl_hash_span(uint64_t scope, pl_span name);

/* Spreads every bit of `value` over the whole result. */
static inline uint64_t pl_hash_mix(uint64_t value) {
    value = (value ^ value >> 32) * 0x9E3779B97F4A7C15U;
    value = (value ^ value >> 29) * 0xD1342543DE82EF95U;
    return value ^ value >> 32;
}

#endif
