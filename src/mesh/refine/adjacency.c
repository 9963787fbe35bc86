/* Finds each edge's opposite in a hash table of edges. */
#include "mesh/refine/adjacency.h"

#include "base/table.h"
#include "mesh/refine/twins.h"

/* A hash table of edges, each named by the corner that it starts from. */
typedef struct edges {
    const uint32_t *indices;
    uint32_t *twins, *slots;
    size_t mask;
} edges;

static uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static uint32_t place_of(const edges *table, uint32_t corner) {
    return table->twins[table->indices[corner]];
}

static uint32_t *find_edge(const edges *table, uint32_t from, uint32_t to) {
    for (size_t at = (size_t)pl_hash_mix((uint64_t)from << 32 | to);; at++) {
        uint32_t *slot = &table->slots[at & table->mask];
        if (*slot == PL_NONE ||
            (place_of(table, *slot) == from && place_of(table, next_corner(*slot)) == to)) {
            return slot;
        }
    }
}

/* A triangle with two corners in one place is left out: it would hide the true neighbour. */
static void add_edge(const edges *table, uint32_t corner) {
    uint32_t from = place_of(table, corner);
    uint32_t to = place_of(table, next_corner(corner));
    uint32_t far = place_of(table, next_corner(next_corner(corner)));
    if (from != to && to != far && far != from) {
        uint32_t *slot = find_edge(table, from, to);
        *slot = PL_MIN(*slot, corner);
    }
}

static uint32_t vertex_across(const edges *table, uint32_t corner) {
    uint32_t twin =
        *find_edge(table, place_of(table, next_corner(corner)), place_of(table, corner));
    return table->indices[next_corner(next_corner(twin == PL_NONE ? corner : twin))];
}

bool pl_find_adjacency(pl_load *load, pl_geometry *geometry) {
    if (geometry->topology != PLINTH_TRIANGLES) {
        return true;
    }
    edges table = {.indices = geometry->indices};
    table.twins = pl_find_twins(load, geometry, PL_CHANNEL_BIT(PL_POSITIONS));
    table.slots = pl_allocate_slots(load, geometry->index_count, &table.mask);
    geometry->adjacency = pl_allocate(load, geometry->index_count, 2 * sizeof(uint32_t));
    if (!table.twins || !table.slots || !geometry->adjacency) {
        return false;
    }
    for (uint32_t corner = 0; corner < geometry->index_count; corner++) {
        add_edge(&table, corner);
    }
    uint32_t *out = geometry->adjacency;
    for (uint32_t corner = 0; corner < geometry->index_count; corner++) {
        *out++ = geometry->indices[corner];
        *out++ = vertex_across(&table, corner);
    }
    pl_release(load, table.twins);
    pl_release(load, table.slots);
    return true;
}
