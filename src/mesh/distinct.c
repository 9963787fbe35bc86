/* A mesh's repeats mostly lie close together, so each chunk first finds its own, with a table that
 * fits in cache. The tuples that remain, its candidates, meet the other chunks' in a shared table.
 * A slot there keeps the earliest of its equal candidates, whichever thread comes first. */
#include "mesh/distinct.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/table.h"

#define CHUNK_SIZE ((size_t)1 << 15)
#define LOCAL_SLOTS_PER_TUPLE 4
#define PREFETCH_DISTANCE 24

typedef struct candidate {
    uint32_t link;  /* its hash, then its shared slot, then the name of the earliest equal one */
    uint16_t place; /* in its chunk */
    uint16_t rank;  /* if it is the earliest: how many such come before it in the chunk */
} candidate;

/* A candidate's name is its chunk's first tuple plus its own place in this list. */
typedef struct chunk {
    candidate *candidates;
    uint32_t candidate_count;
    uint32_t distinct_count, first_number;
} chunk;

typedef struct workspace {
    uint16_t *slots; /* a candidate's place in the list plus one, or 0 */
    candidate *candidates;
    uint32_t *numbers;
} workspace;

typedef struct search {
    pl_load *load;
    pl_tuples tuples;
    uint64_t multiplier; /* from an address, so that no file can be made to collide */
    uint32_t worker_count;
    bool threads;
    workspace workspaces[PL_MAX_THREADS];
    chunk *chunks;
    size_t chunk_count;
    /* A slot has a name plus one, or 0. The bits that no name needs hold some of the hash. */
    atomic_uint *slots;
    uint32_t slot_count, name_mask;
    pl_distinct result;
} search;

PL_SPECIALIZED uint32_t bits_of(float value) {
    uint32_t bits;
    value += 0.0F;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

PL_SPECIALIZED uint32_t hash_of(const float *tuple, size_t width, uint64_t multiplier) {
    uint64_t hash = 0;
    for (size_t i = 0; i < width; i += 2) {
        uint64_t pair =
            bits_of(tuple[i]) | (i + 1 < width ? (uint64_t)bits_of(tuple[i + 1]) << 32 : 0);
        hash = (hash + pair) * multiplier;
        hash ^= hash >> 32;
    }
    return (uint32_t)(hash * multiplier >> 32);
}

PL_SPECIALIZED bool are_equal(const float *a, const float *b, size_t width) {
    uint32_t difference = 0;
    for (size_t i = 0; i < width; i++) {
        difference |= bits_of(a[i]) ^ bits_of(b[i]);
    }
    return difference == 0;
}

static inline uint32_t first_slot(uint32_t hash, size_t slot_count) {
    return (uint32_t)((uint64_t)hash * slot_count >> 32);
}

static size_t size_of_chunk(const search *work, size_t at) {
    return PL_MIN(work->tuples.count - at * CHUNK_SIZE, CHUNK_SIZE);
}

/* Hashing is a loop of its own, where no mispredicted branch holds up its loads. */
PL_SPECIALIZED uint32_t list_candidates(const search *work, size_t at, workspace room,
                                        size_t width) {
    const float *values = work->tuples.values + at * CHUNK_SIZE * width;
    uint32_t *numbers = work->result.numbers + at * CHUNK_SIZE;
    size_t size = size_of_chunk(work, at);
    size_t slot_count = size * LOCAL_SLOTS_PER_TUPLE;
    for (size_t i = 0; i < size; i++) {
        numbers[i] = hash_of(values + i * width, width, work->multiplier);
    }
    memset(room.slots, 0, slot_count * sizeof *room.slots);
    uint32_t count = 0;
    for (size_t i = 0; i < size; i++) {
        size_t slot = first_slot(numbers[i], slot_count);
        while (room.slots[slot] &&
               !are_equal(values + room.candidates[room.slots[slot] - 1].place * width,
                          values + i * width, width)) {
            slot = slot + 1 < slot_count ? slot + 1 : 0;
        }
        if (!room.slots[slot]) {
            room.candidates[count] = (candidate){.link = numbers[i], .place = (uint16_t)i};
            room.slots[slot] = (uint16_t)++count;
        }
        numbers[i] = room.slots[slot] - 1U;
    }
    return count;
}

static bool search_chunk(void *context, size_t at, uint32_t worker) {
    const search *work = context;
    workspace room = work->workspaces[worker];
    chunk *own = &work->chunks[at];
    own->candidate_count = work->tuples.width == 3
                               ? list_candidates(work, at, room, 3)
                               : list_candidates(work, at, room, work->tuples.width);
    own->candidates = pl_allocate(work->load, own->candidate_count, sizeof(candidate));
    if (own->candidates) {
        memcpy(own->candidates, room.candidates, own->candidate_count * sizeof(candidate));
    }
    return own->candidates != NULL;
}

static inline const candidate *candidate_named(const search *work, uint32_t name) {
    return &work->chunks[name / CHUNK_SIZE].candidates[name % CHUNK_SIZE];
}

static inline const float *tuple_named(const search *work, uint32_t name) {
    size_t tuple = name - name % CHUNK_SIZE + candidate_named(work, name)->place;
    return work->tuples.values + tuple * work->tuples.width;
}

/* Returns the slot of the candidate's value. */
static inline uint32_t offer(const search *work, uint32_t name, uint32_t hash) {
    uint32_t entry = (hash * (work->name_mask + 1)) | (name + 1);
    uint32_t slot = first_slot(hash, work->slot_count);
    for (;;) {
        unsigned held = atomic_load_explicit(&work->slots[slot], memory_order_relaxed);
        if (held && ((held ^ entry) > work->name_mask ||
                     !are_equal(tuple_named(work, (held & work->name_mask) - 1),
                                tuple_named(work, name), work->tuples.width))) {
            slot = slot + 1 < work->slot_count ? slot + 1 : 0;
        } else if ((held && held < entry) ||
                   atomic_compare_exchange_weak(&work->slots[slot], &held, entry)) {
            return slot;
        }
    }
}

static bool offer_candidates(void *context, size_t at, uint32_t worker) {
    (void)worker;
    const search *work = context;
    chunk own = work->chunks[at];
    for (size_t i = 0; i < own.candidate_count; i++) {
        if (i + PREFETCH_DISTANCE < own.candidate_count) {
            PL_PREFETCH(&work->slots[first_slot(own.candidates[i + PREFETCH_DISTANCE].link,
                                                work->slot_count)]);
        }
        own.candidates[i].link =
            offer(work, (uint32_t)(at * CHUNK_SIZE + i), own.candidates[i].link);
    }
    return true;
}

static bool rank_candidates(void *context, size_t at, uint32_t worker) {
    (void)worker;
    const search *work = context;
    chunk own = work->chunks[at];
    uint32_t count = 0;
    for (size_t i = 0; i < own.candidate_count; i++) {
        candidate *next = &own.candidates[i];
        unsigned held = atomic_load_explicit(&work->slots[next->link], memory_order_relaxed);
        next->link = (held & work->name_mask) - 1;
        next->rank = (uint16_t)count;
        count += next->link == at * CHUNK_SIZE + i;
    }
    work->chunks[at].distinct_count = count;
    return true;
}

PL_SPECIALIZED void number_candidates(const search *work, size_t at, uint32_t *numbers,
                                      size_t width) {
    chunk own = work->chunks[at];
    for (size_t i = 0; i < own.candidate_count; i++) {
        uint32_t earliest = own.candidates[i].link;
        numbers[i] = work->chunks[earliest / CHUNK_SIZE].first_number +
                     candidate_named(work, earliest)->rank;
        if (earliest == at * CHUNK_SIZE + i) {
            memcpy(work->result.values + numbers[i] * width, tuple_named(work, earliest),
                   width * sizeof(float));
        }
    }
}

static bool number_chunk(void *context, size_t at, uint32_t worker) {
    const search *work = context;
    uint32_t *of_candidates = work->workspaces[worker].numbers;
    if (work->tuples.width == 3) {
        number_candidates(work, at, of_candidates, 3);
    } else {
        number_candidates(work, at, of_candidates, work->tuples.width);
    }
    uint32_t *numbers = work->result.numbers + at * CHUNK_SIZE;
    for (size_t i = 0, size = size_of_chunk(work, at); i < size; i++) {
        numbers[i] = of_candidates[numbers[i]];
    }
    return true;
}

static bool for_each_chunk(search *work, pl_task_fn *run) {
    if (work->threads) {
        return pl_run_tasks(work->load, work->worker_count, work->chunk_count, run, work);
    }
    for (size_t at = 0; at < work->chunk_count; at++) {
        if (!run(work, at, 0) || !pl_progress(work->load, 0, 1)) {
            return false;
        }
    }
    return true;
}

static bool begin(search *work) {
    pl_load *load = work->load;
    size_t size = size_of_chunk(work, 0);
    for (uint32_t i = 0; i < work->worker_count; i++) {
        work->workspaces[i] = (workspace){
            pl_allocate(load, size * LOCAL_SLOTS_PER_TUPLE, sizeof(uint16_t)),
            pl_allocate(load, size, sizeof(candidate)), pl_allocate(load, size, sizeof(uint32_t))};
    }
    work->chunks = pl_allocate_zeroed(load, work->chunk_count, sizeof(chunk));
    work->result.numbers = pl_allocate(load, work->tuples.count, sizeof(uint32_t));
    return !pl_failed(load);
}

static bool compare_chunks(search *work) {
    uint64_t candidate_count = 0;
    for (size_t at = 0; at < work->chunk_count; at++) {
        candidate_count += work->chunks[at].candidate_count;
    }
    while (work->name_mask < work->tuples.count) {
        work->name_mask = work->name_mask * 2 + 1;
    }
    work->slot_count = (uint32_t)PL_MIN(candidate_count * 3, UINT32_MAX);
    work->slots = pl_allocate_zeroed(work->load, work->slot_count, sizeof *work->slots);
    bool done = work->slots && for_each_chunk(work, offer_candidates) &&
                for_each_chunk(work, rank_candidates);
    pl_release(work->load, (void *)work->slots);
    return done;
}

static bool write_result(search *work) {
    pl_distinct *result = &work->result;
    for (size_t at = 0; at < work->chunk_count; at++) {
        work->chunks[at].first_number = result->count;
        result->count += work->chunks[at].distinct_count;
    }
    if (result->count == work->tuples.count) {
        pl_release(work->load, result->numbers);
        result->numbers = NULL;
        return true;
    }
    result->values = pl_allocate(work->load, result->count, work->tuples.width * sizeof(float));
    return result->values && for_each_chunk(work, number_chunk);
}

static void end(const search *work) {
    for (uint32_t i = 0; i < work->worker_count; i++) {
        pl_release(work->load, work->workspaces[i].slots);
        pl_release(work->load, work->workspaces[i].candidates);
        pl_release(work->load, work->workspaces[i].numbers);
    }
    for (size_t at = 0; at < work->chunk_count; at++) {
        pl_release(work->load, work->chunks[at].candidates);
    }
    pl_release(work->load, work->chunks);
}

bool pl_find_distinct(pl_load *load, pl_tuples tuples, bool threads, pl_distinct *result) {
    *result = (pl_distinct){.count = tuples.count};
    if (tuples.count < 2) {
        return true;
    }
    search work = {
        .load = load,
        .tuples = tuples,
        .multiplier = pl_hash_mix((uintptr_t)tuples.values) | 1,
        .worker_count = threads ? pl_worker_count(load, tuples.count, 2 * CHUNK_SIZE) : 1,
        .threads = threads,
        .chunk_count = (tuples.count - 1) / CHUNK_SIZE + 1,
    };
    if (!begin(&work) || !for_each_chunk(&work, search_chunk) || !compare_chunks(&work) ||
        !write_result(&work)) {
        return false;
    }
    end(&work);
    *result = work.result;
    return true;
}
