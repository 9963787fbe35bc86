/* Each position in turn moves to the nearest anchor within the distance, or else becomes an anchor.
 * Anchors never move, so nothing drifts along a chain. They are also more than the distance apart,
 * so a cell of a grid has few of them, however large the distance is.
 *
 * A mesh has anchors of its own, since bending it towards another would save no vertex. Positions
 * that meshes share go first and anchor any mesh, so that the seams between them stay closed. */
#include "mesh/nearby.h"

#include "base/table.h"
#include "mesh/vector.h"

#include <math.h>

#define CELL_SIZE                                                                                  \
    6 /* in distances: in wider cells fewer searches cross a wall, but each is longer */
#define POSITIONS_PER_CANCEL_CHECK 4096

/* A position's owner is its mesh's index, or one of these. */
#define UNUSED PL_NONE
#define SHARED (PL_NONE - 1)

typedef struct grid {
    const float *positions;
    uint32_t count;
    double distance, cells_per_unit;
    uint64_t seed; /* from an address, so that no file can be made to collide */
    uint32_t *owners;
    /* A chained hash table of anchors, by owner and cell. Both hold an anchor plus one, or 0. */
    uint32_t *buckets, *older;
    bool has_shared, has_moved;
    uint32_t *targets;
} grid;

typedef struct match {
    uint32_t anchor;
    double distance_squared;
} match;

static void find_owners(const grid *cells, const pl_source *source) {
    memset(cells->owners, 0xFF, cells->count * sizeof *cells->owners);
    for (const pl_run *run = source->runs.items; run < source->runs.items + source->runs.count;
         run++) {
        const uint32_t *indices = source->channels[PL_POSITIONS].indices + run->first_corner;
        uint32_t mesh = source->parts.items[run->part].mesh;
        for (size_t i = 0; i < (size_t)run->face_count * run->face_size; i++) {
            uint32_t *owner = &cells->owners[indices[i]];
            *owner = *owner == UNUSED || *owner == mesh ? mesh : SHARED;
        }
    }
}

/* The bits of a double, since no integer can count the cells of every model. The half keeps walls
 * away from zero, where flat models lie. */
static uint64_t cell_of(const grid *cells, double coordinate) {
    double cell = floor(coordinate * cells->cells_per_unit + 0.5);
    return pl_load_u64(&cell);
}

static uint32_t *bucket_of(const grid *cells, uint32_t owner, uint64_t x, uint64_t y, uint64_t z) {
    uint64_t hash = pl_hash_mix(pl_hash_mix(pl_hash_mix(cells->seed * (owner + 1U) ^ x) ^ y) ^ z);
    return &cells->buckets[(hash >> 32) * cells->count >> 32];
}

/* The earlier of two anchors wins a tie, so that the hash has no say. */
static void search_bucket(const grid *cells, uint32_t link, uint32_t owner, pl_vector point,
                          match *best) {
    for (; link; link = cells->older[link - 1]) {
        uint32_t anchor = link - 1;
        pl_vector gap = pl_minus(pl_vector_at(cells->positions, anchor), point);
        double squared = pl_dot(gap, gap);
        if ((squared < best->distance_squared ||
             (squared == best->distance_squared && anchor < best->anchor)) &&
            cells->owners[anchor] == owner) {
            *best = (match){anchor, squared};
        }
    }
}

static void search_around(const grid *cells, uint32_t owner, pl_vector point, match *best) {
    double reach = cells->distance;
    const uint64_t x[2] = {cell_of(cells, point.x - reach), cell_of(cells, point.x + reach)};
    const uint64_t y[2] = {cell_of(cells, point.y - reach), cell_of(cells, point.y + reach)};
    const uint64_t z[2] = {cell_of(cells, point.z - reach), cell_of(cells, point.z + reach)};
    for (int i = 0; i <= (x[0] != x[1]); i++) {
        for (int j = 0; j <= (y[0] != y[1]); j++) {
            for (int k = 0; k <= (z[0] != z[1]); k++) {
                search_bucket(cells, *bucket_of(cells, owner, x[i], y[j], z[k]), owner, point,
                              best);
            }
        }
    }
}

static void place(grid *cells, uint32_t position) {
    uint32_t owner = cells->owners[position];
    pl_vector point = pl_vector_at(cells->positions, position);
    match best = {PL_NONE, cells->distance * cells->distance};
    search_around(cells, owner, point, &best);
    if (cells->has_shared && owner != SHARED) {
        search_around(cells, SHARED, point, &best);
    }
    if (best.anchor != PL_NONE) {
        cells->targets[position] = best.anchor;
        cells->has_moved = true;
        return;
    }
    uint32_t *bucket = bucket_of(cells, owner, cell_of(cells, point.x), cell_of(cells, point.y),
                                 cell_of(cells, point.z));
    cells->older[position] = *bucket;
    *bucket = position + 1;
    cells->targets[position] = position;
    cells->has_shared |= owner == SHARED;
}

static bool place_all(pl_load *load, grid *cells, bool shared) {
    for (uint32_t position = 0; position < cells->count; position++) {
        if (position % POSITIONS_PER_CANCEL_CHECK == 0 && !pl_progress(load, 0, 1)) {
            return false;
        }
        if (cells->owners[position] != UNUSED && (cells->owners[position] == SHARED) == shared) {
            place(cells, position);
        }
    }
    return true;
}

bool pl_find_nearby(pl_load *load, const pl_source *source, float distance, uint32_t **targets) {
    const pl_channel *positions = &source->channels[PL_POSITIONS];
    grid cells = {.positions = positions->values,
                  .count = positions->count,
                  .distance = distance,
                  .cells_per_unit = 1 / ((double)distance * CELL_SIZE),
                  .seed = pl_hash_mix((uintptr_t)source) | 1,
                  .owners = pl_allocate(load, positions->count, sizeof(uint32_t)),
                  .buckets = pl_allocate_zeroed(load, positions->count, sizeof(uint32_t)),
                  .older = pl_allocate(load, positions->count, sizeof(uint32_t)),
                  .targets = pl_allocate(load, positions->count, sizeof(uint32_t))};
    if (!cells.owners || !cells.buckets || !cells.older || !cells.targets) {
        return false;
    }
    find_owners(&cells, source);
    bool done = place_all(load, &cells, true) && place_all(load, &cells, false);
    pl_release(load, cells.owners);
    pl_release(load, cells.buckets);
    pl_release(load, cells.older);
    pl_release(load, cells.has_moved ? NULL : cells.targets);
    *targets = cells.has_moved ? cells.targets : NULL;
    return done;
}
