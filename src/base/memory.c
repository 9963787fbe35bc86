#include "base/memory.h"

#include "base/arena.h"
#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/system/system.h"

#include <stdlib.h>

typedef enum block_origin {
    FROM_HEAP, /* or from the caller's allocator */
    FROM_ARENA,
    FROM_PAGES
} block_origin;

/* The header of every allocation, which links it into its pool. */
typedef struct pl_block {
    _Alignas(16) struct pl_block *next;
    struct pl_block *previous;
    size_t size; /* with this header and the slack */
    block_origin origin;
    uint32_t stagger; /* how far into its mapping it starts */
} pl_block;

#define OVERHEAD (sizeof(pl_block) + PL_BLOCK_SLACK)
#define RECORD_ALIGNMENT 8
#define SMALLEST_RECORD_BLOCK ((size_t)4 << 10)
#define LARGEST_RECORD_BLOCK (2 * PL_HUGE_PAGE - ((size_t)128 << 10))

/* Below these, a huge page would save too little to be worth the risk that it comes slowly. */
#define LEAST_INPUT_FOR_ARENA ((uint64_t)256 << 10)
#define LEAST_MEMORY_FOR_ARENA ((uint64_t)1 << 20)

/* So that a sanitizer sees where each ends. */
#ifdef PL_SANITIZING_ADDRESSES
#define BLOCKS_STAND_ALONE true
#else
#define BLOCKS_STAND_ALONE false
#endif
#ifdef PL_FUZZING
#define RECORDS_STAND_ALONE true
#else
#define RECORDS_STAND_ALONE false
#endif

/* Saturates at a size that no system has, but that is still safe to add a little to. */
static size_t bytes_for(size_t count, size_t item_size) {
    const size_t most = SIZE_MAX / 2;
    return item_size > 0 && count > most / item_size ? most : count * item_size;
}

static void link_block(pl_pool *pool, pl_block *block) {
    block->previous = NULL;
    block->next = pool->blocks;
    if (block->next) {
        block->next->previous = block;
    }
    pool->blocks = block;
}

static void unlink_block(pl_pool *pool, pl_block *block) {
    *(block->previous ? &block->previous->next : &pool->blocks) = block->next;
    if (block->next) {
        block->next->previous = block->previous;
    }
}

static size_t mapping_size(uint32_t stagger, size_t size) {
    return (size_t)pl_round_up(stagger + size, PL_HUGE_PAGE);
}

static char *mapping_of(pl_block *block) {
    return (char *)block - block->stagger;
}

static bool wants_huge_pages(const pl_load *load) {
    return PL_HAS_HUGE_PAGES && load->arena ? pl_arena_has_huge_pages(load->arena)
                                            : !load->options.no_huge_pages;
}

/* Arrays that are walked in step would evict each other from the caches if all began on a page
 * boundary. The payload starts on a cache line. */
static pl_block *map_block(pl_load *load, size_t size) {
    /* A mapping starts with a count of the spent bytes in each of its strips, and room to spare for
     * the strips that those and the stagger add. */
    size_t counts_size =
        (size_t)pl_round_up((size / PL_LEAST_STRIP_SIZE + 2) * 2 * sizeof(atomic_uint), 64);
    uint32_t stagger =
        (uint32_t)(counts_size + 64 - sizeof(pl_block)) + load->mapping_count++ % 16 * 69 * 64;
    /* A short tail is cheaper in small pages. */
    size_t huge_size = wants_huge_pages(load) ? mapping_size(stagger, size - PL_HUGE_PAGE / 8) : 0;
    char *pages = pl_pages_map(mapping_size(stagger, size), huge_size);
    pl_block *block = pages ? (pl_block *)(pages + stagger) : NULL;
    if (block) {
        block->stagger = stagger;
    }
    return block;
}

static bool is_mapped(const pl_block *block) {
    return PL_HAS_PAGES && block->origin == FROM_PAGES;
}

static bool is_in_arena(const pl_block *block) {
    return PL_HAS_HUGE_PAGES && block->origin == FROM_ARENA;
}

/* A block of an arena stays until that is freed. */
static void free_block(pl_block *block, plinth_release_fn *release, void *user) {
    if (release) {
        release(user, block, block->size);
    } else if (is_mapped(block)) {
        pl_pages_unmap(mapping_of(block), mapping_size(block->stagger, block->size));
    } else if (!is_in_arena(block)) {
        free(block);
    }
}

static uint64_t memory_left(const pl_load *load) {
    return pl_memory_limit(load) - load->memory_used;
}

static void open_arena_if(pl_load *load, bool is_due) {
    if (PL_HAS_HUGE_PAGES && load->may_use_arena && is_due) {
        load->may_use_arena = false;
        load->arena = load->result.arena = pl_arena_new(!load->options.no_huge_pages);
    }
}

void pl_expect_input(pl_load *load, uint64_t size) {
    load->may_use_arena = !BLOCKS_STAND_ALONE && !load->options.allocate;
    open_arena_if(load, size >= LEAST_INPUT_FOR_ARENA);
}

static block_origin origin_for(pl_load *load, size_t size) {
    if (PL_HAS_PAGES && !load->options.allocate && size >= PL_HUGE_PAGE) {
        return FROM_PAGES;
    }
    load->heap_bytes += size;
    open_arena_if(load,
                  PL_MIN(load->heap_bytes, load->memory_used + size) >= LEAST_MEMORY_FOR_ARENA);
    return PL_HAS_HUGE_PAGES && load->arena ? FROM_ARENA : FROM_HEAP;
}

/* The caller holds the memory lock. */
static pl_block *try_new_block(pl_load *load, pl_pool *pool, size_t payload) {
    const plinth_options *options = &load->options;
    size_t size = payload + OVERHEAD;
    block_origin origin = origin_for(load, size);
    pl_block *block = origin == FROM_PAGES   ? map_block(load, size)
                      : origin == FROM_ARENA ? pl_arena_take(load->arena, size)
                      : options->allocate    ? options->allocate(options->allocator_user, size)
                                             : malloc(size);
    if (block) {
        block->size = size;
        block->origin = origin;
        link_block(pool, block);
        load->memory_used += size;
    }
    return block;
}

/* The same, but a refusal fails the load. */
static pl_block *new_block(pl_load *load, pl_pool *pool, size_t payload) {
    if (payload + OVERHEAD > memory_left(load)) {
        pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                "the model needs more than the memory limit of %llu bytes; raise memory_limit "
                "(--memory-limit)",
                (unsigned long long)pl_memory_limit(load));
        return NULL;
    }
    pl_block *block = try_new_block(load, pool, payload);
    if (!block) {
        pl_fail(load, PLINTH_ERROR_OUT_OF_MEMORY, pl_whole_model(load),
                "out of memory: %zu more bytes were refused", payload);
    }
    return block;
}

void *pl_allocate(pl_load *load, size_t count, size_t item_size) {
    pl_lock_take(&load->memory_lock);
    pl_block *block = new_block(load, &load->scratch, bytes_for(count, item_size));
    pl_lock_give(&load->memory_lock);
    return block ? block + 1 : NULL;
}

void *pl_allocate_zeroed(pl_load *load, size_t count, size_t item_size) {
    pl_block *payload = pl_allocate(load, count, item_size);
    if (payload && !is_mapped(payload - 1)) {
        memset(payload, 0, count * item_size);
    }
    return payload;
}

void *pl_extend(pl_load *load, void *block, size_t kept, size_t count, size_t item_size) {
    if (block && bytes_for(count, item_size) <= ((pl_block *)block)[-1].size - OVERHEAD) {
        return block;
    }
    void *moved = pl_allocate(load, count, item_size);
    if (moved && block) {
        memcpy(moved, block, kept * item_size);
        pl_release(load, block);
    }
    return moved;
}

void *pl_allocate_if_plentiful(pl_load *load, size_t count, size_t item_size) {
    size_t payload = bytes_for(count, item_size);
    pl_lock_take(&load->memory_lock);
    bool plentiful =
        PL_HAS_PAGES && !load->options.allocate && payload + OVERHEAD <= memory_left(load) / 16;
    pl_block *block = plentiful ? try_new_block(load, &load->scratch, payload) : NULL;
    pl_lock_give(&load->memory_lock);
    return block ? block + 1 : NULL;
}

void pl_release(pl_load *load, void *block) {
    if (!block) {
        return;
    }
    pl_block *header = (pl_block *)block - 1;
    pl_lock_take(&load->memory_lock);
    unlink_block(&load->scratch, header);
    load->memory_used -= header->size;
    bool takes_long = is_mapped(header);
    if (is_in_arena(header)) {
        pl_arena_give(load->arena, header);
    } else if (!takes_long) {
        free_block(header, load->options.release, load->options.allocator_user);
    }
    pl_lock_give(&load->memory_lock);
    if (takes_long) {
        free_block(header, NULL, NULL);
    }
}

void pl_release_all(pl_load *load) {
    while (load->scratch.blocks) {
        pl_release(load, load->scratch.blocks + 1);
    }
    load->scratch = (pl_pool){0};
    bool is_result_taken = load->arena != load->result.arena;
    if (PL_HAS_HUGE_PAGES && is_result_taken) {
        pl_arena_close(load->arena);
    }
    load->arena = NULL;
}

void pl_note_filled(void *block, size_t from, size_t to) {
    pl_block *header = (pl_block *)block - 1;
    if (is_mapped(header)) {
        size_t lead = header->stagger + sizeof *header + PL_HUGE_PAGE / 8;
        size_t page = (size_t)pl_round_up(lead + from, PL_HUGE_PAGE);
        if (page < lead + to && page < header->stagger + header->size) {
            pl_pages_populate(mapping_of(header) + page);
        }
    }
}

void pl_note_spent(void *block, size_t from, size_t to, size_t strip_size) {
    pl_block *header = (pl_block *)block - 1;
    if (!is_mapped(header)) {
        return;
    }
    atomic_uint *counts = (atomic_uint *)mapping_of(header);
    from += header->stagger + sizeof *header;
    to += header->stagger + sizeof *header;
    for (size_t strip = from / strip_size; from < to; from = ++strip * strip_size) {
        uint32_t size = (uint32_t)(PL_MIN(to, (strip + 1) * strip_size) - from);
        if (atomic_fetch_add(&counts[strip], size) + size == strip_size) {
            pl_pages_discard(mapping_of(header) + strip * strip_size, strip_size);
        }
    }
}

void pl_note_unused(void *block, size_t size) {
    pl_block *header = block ? (pl_block *)block - 1 : NULL;
    if (header && is_mapped(header) && size + OVERHEAD <= header->size) {
        size_t used = header->stagger + OVERHEAD + size;
        pl_pages_discard(mapping_of(header) + used, (size_t)pl_round_up(used, PL_HUGE_PAGE) - used);
    }
}

void pl_note_peak_coming(pl_load *load) {
    pl_lock_take(&load->memory_lock);
    if (PL_HAS_HUGE_PAGES && load->arena && load->memory_used > 16 * PL_HUGE_PAGE) {
        pl_arena_trim(load->arena, PL_HUGE_PAGE / 4);
    }
    pl_lock_give(&load->memory_lock);
}

static void shrink_in_place(pl_load *load, pl_block *block, size_t size) {
    if (is_in_arena(block)) {
        pl_arena_shrink(load->arena, block, size);
    } else {
        pl_pages_shrink(mapping_of(block), mapping_size(block->stagger, block->size),
                        mapping_size(block->stagger, size));
    }
    load->memory_used -= block->size - size;
    block->size = size;
}

void *pl_keep(pl_load *load, void *block, size_t size) {
    pl_block *header = (pl_block *)block - 1;
    if (header->origin == FROM_HEAP && header->size - OVERHEAD > size + size / 4) {
        pl_block *fitted = pl_allocate(load, size, 1);
        if (!fitted) {
            return NULL;
        }
        memcpy(fitted, block, size);
        pl_release(load, block);
        header = fitted - 1;
    }
    pl_lock_take(&load->memory_lock);
    if (is_mapped(header) || is_in_arena(header)) {
        shrink_in_place(load, header, size + OVERHEAD);
    }
    unlink_block(&load->scratch, header);
    link_block(&load->result, header);
    pl_lock_give(&load->memory_lock);
    return header + 1;
}

/* Record blocks grow with the pool, so that a small scene stays small and a large one is quick. */
static char *cut_record(pl_load *load, pl_pool *pool, size_t size) {
    if (size > pool->room_size) {
        size_t usual = PL_MIN(SMALLEST_RECORD_BLOCK + pool->record_bytes, LARGEST_RECORD_BLOCK);
        bool alone = size > usual / 4 || RECORDS_STAND_ALONE;
        pl_block *block = new_block(load, pool, alone ? size : usual);
        if (!block || alone) {
            return block ? (char *)(block + 1) : NULL;
        }
        pool->room = (char *)(block + 1);
        pool->room_size = usual;
        pool->record_bytes += usual;
    }
    pool->room += size;
    pool->room_size -= size;
    return pool->room - size;
}

static void *new_record(pl_load *load, pl_pool *pool, size_t count, size_t item_size) {
    size_t size = (size_t)pl_round_up(bytes_for(count, item_size) + (count == 0), RECORD_ALIGNMENT);
    pl_lock_take(&load->memory_lock);
    char *record = cut_record(load, pool, size);
    /* Fresh pages hold zeros, and cost nothing while they stay untouched. */
    bool is_fresh = record && record == (char *)(pool->blocks + 1) && is_mapped(pool->blocks);
    pl_lock_give(&load->memory_lock);
    return record && !is_fresh ? memset(record, 0, size) : record;
}

void *pl_record(pl_load *load, size_t count, size_t item_size) {
    return new_record(load, &load->result, count, item_size);
}

void *pl_scratch_record(pl_load *load, size_t count, size_t item_size) {
    return new_record(load, &load->scratch, count, item_size);
}

pl_result_memory pl_take_result(pl_load *load) {
    const pl_result_memory memory = {load->result, load->options.release,
                                     load->options.allocator_user};
    load->result = (pl_pool){0};
    return memory;
}

void pl_free_result(pl_result_memory memory) {
    pl_pool_free(&memory.pool, memory.release, memory.allocator_user);
}

void pl_pool_free(pl_pool *pool, plinth_release_fn *release, void *user) {
    pl_pool freed = *pool;
    *pool = (pl_pool){0};
    for (pl_block *block = freed.blocks; block;) {
        pl_block *next = block->next;
        free_block(block, release, user);
        block = next;
    }
    if (PL_HAS_HUGE_PAGES && freed.arena) {
        pl_arena_free(freed.arena);
    }
}
