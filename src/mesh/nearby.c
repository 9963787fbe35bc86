/* Each position in turn moves to the nearest anchor within the distance, or else becomes an anchor.
 * Anchors never move, so nothing drifts along a chain. They are also more than the distance apart,
 * so a cell of a grid has few of them, however large the distance is.
 *
 * A mesh has anchors of its own, since bending it towards another would save no vertex. Positions
 * that meshes share go first and anchor any mesh, so that the seams between them stay closed. */
#include "mesh/nearby.h"

#include "base/math/vector.h"
#include "base/table.h"

/* In distances. In wider cells fewer searches cross a wall, but each is longer. */
#define CELL_SIZE 8
#define BATCH_SIZE 32
#define BATCHES_PER_CANCEL_CHECK 128

/* A position's owner is its mesh's index, or one of these. */
#define UNUSED PL_NONE
#define SHARED (PL_NONE - 1)

typedef struct bucket {
    uint32_t newest;
    uint32_t marks; /* a bit for each cell in it, so that most searches needn't follow the chain */
} bucket;

typedef struct grid {
    const float *positions;
    uint32_t count;
    double distance, cells_per_unit;
    uint64_t multipliers[3]; /* from an address, so that no file can be made to collide */
    uint32_t *owners;
    /* A chained hash table of anchors, by owner and cell. A link is an anchor plus one, or 0. */
    bucket *buckets;
    uint32_t *older;
    bool has_shared, has_moved;
    uint32_t *targets;
} grid;

/* The hashes of the cells that are within reach of a point. The first is its own. */
typedef struct neighbourhood {
    uint64_t hashes[8];
    uint32_t count;
} neighbourhood;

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

/* Adding 1.5 * 2^52 rounds to a whole number of cells. Where that fails, floats are so much coarser
 * than the distance that no two are within it. */
static uint64_t cell_of(const grid *cells, double coordinate) {
    double cell = coordinate * cells->cells_per_unit + 0x1.8p52;
    return pl_load_u64(&cell);
}

static bucket *bucket_of(const grid *cells, uint64_t hash) {
    return &cells->buckets[(hash >> 32) * cells->count >> 32];
}

static uint32_t mark_of(uint64_t hash) {
    return 1U << (hash & 31);
}

static void look_around(const grid *cells, uint32_t position, uint32_t owner, neighbourhood *near) {
    near->hashes[0] = owner;
    near->count = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        double coordinate = cells->positions[(size_t)position * 3 + axis];
        uint64_t own = cell_of(cells, coordinate);
        uint64_t below = cell_of(cells, coordinate - cells->distance);
        uint64_t other = below != own ? below : cell_of(cells, coordinate + cells->distance);
        for (uint32_t i = 0; i < near->count; i++) {
            near->hashes[near->count + i] = near->hashes[i] + other * cells->multipliers[axis];
            near->hashes[i] += own * cells->multipliers[axis];
        }
        near->count <<= other != own;
    }
    for (uint32_t i = 0; i < near->count; i++) {
        near->hashes[i] = pl_hash_mix(near->hashes[i]);
        PL_PREFETCH(bucket_of(cells, near->hashes[i]));
    }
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

static void search(const grid *cells, const neighbourhood *near, uint32_t owner, pl_vector point,
                   match *best) {
    for (uint32_t i = 0; i < near->count; i++) {
        const bucket *chain = bucket_of(cells, near->hashes[i]);
        if (chain->marks & mark_of(near->hashes[i])) {
            search_bucket(cells, chain->newest, owner, point, best);
        }
    }
}

static void place(grid *cells, uint32_t position, const neighbourhood *near) {
    uint32_t owner = cells->owners[position];
    pl_vector point = pl_vector_at(cells->positions, position);
    match best = {PL_NONE, cells->distance * cells->distance};
    search(cells, near, owner, point, &best);
    if (cells->has_shared && owner != SHARED) {
        neighbourhood shared;
        look_around(cells, position, SHARED, &shared);
        search(cells, &shared, SHARED, point, &best);
    }
    if (best.anchor != PL_NONE) {
        cells->targets[position] = best.anchor;
        cells->has_moved = true;
        return;
    }
    bucket *chain = bucket_of(cells, near->hashes[0]);
    cells->older[position] = chain->newest;
    *chain = (bucket){position + 1, chain->marks | mark_of(near->hashes[0])};
    cells->targets[position] = position;
    cells->has_shared |= owner == SHARED;
}

/* A batch asks for all of its buckets before it needs any. */
static bool place_all(pl_load *load, grid *cells, bool shared) {
    for (uint32_t next = 0, batch = 0; next < cells->count; batch++) {
        if (batch % BATCHES_PER_CANCEL_CHECK == 0 && !pl_progress(load, 0, 1)) {
            return false;
        }
        uint32_t positions[BATCH_SIZE];
        neighbourhood near[BATCH_SIZE];
        size_t count = 0;
        for (; next < cells->count && count < BATCH_SIZE; next++) {
            uint32_t owner = cells->owners[next];
            if (owner != UNUSED && (owner == SHARED) == shared) {
                look_around(cells, next, owner, &near[count]);
                positions[count++] = next;
            }
        }
        for (size_t i = 0; i < count; i++) {
            place(cells, positions[i], &near[i]);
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
                  .owners = pl_allocate(load, positions->count, sizeof(uint32_t)),
                  .buckets = pl_allocate_zeroed(load, positions->count, sizeof(bucket)),
                  .older = pl_allocate(load, positions->count, sizeof(uint32_t)),
                  .targets = pl_allocate(load, positions->count, sizeof(uint32_t))};
    if (!cells.owners || !cells.buckets || !cells.older || !cells.targets) {
        return false;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        cells.multipliers[axis] = pl_hash_mix((uintptr_t)source + axis) | 1;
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
