/* An arena maps regions and cuts them into pieces. Each piece knows where its neighbors start, so
 * that vacant ones merge, and vacant pieces wait in bins by their size. */
#include "base/arena.h"

#include "base/compiler.h"
#include "base/system/system.h"

#define REGION_SIZE (4 * PL_HUGE_PAGE)
#define BINS_PER_DOUBLING 2
#define BIN_COUNT 64
#define LEAST_TRIMMED ((size_t)128 << 10)
#define LARGEST_SMALL_PAGE ((size_t)64 << 10)

typedef struct arena_piece {
    _Alignas(16) uint32_t size; /* with this header */
    uint32_t size_before;       /* 0 for the first of a region */
    bool is_vacant, is_last;
} arena_piece;

typedef struct vacancy {
    arena_piece piece;
    struct vacancy *next, *previous;
} vacancy;

typedef struct arena_region {
    _Alignas(16) struct arena_region *next;
    size_t size;
} arena_region;

/* It is the first piece of its first region. */
struct pl_arena {
    arena_region *regions; /* newest first */
    bool has_huge_pages;
    uint64_t filled_bins;
    vacancy *bins[BIN_COUNT];
};

static unsigned bin_of(uint32_t size) {
    unsigned doubling = pl_highest_bit(size);
    return BINS_PER_DOUBLING * doubling + (size >> (doubling - 1) & 1);
}

static arena_piece *piece_at(void *start, size_t offset) {
    return (arena_piece *)((char *)start + offset);
}

static void resize_piece(arena_piece *piece, uint32_t size, bool is_last) {
    piece->size = size;
    piece->is_last = is_last;
    if (!is_last) {
        piece_at(piece, size)->size_before = size;
    }
}

static void put_in_bin(pl_arena *arena, arena_piece *piece) {
    unsigned bin = bin_of(piece->size);
    vacancy *vacant = (vacancy *)piece;
    piece->is_vacant = true;
    vacant->previous = NULL;
    vacant->next = arena->bins[bin];
    if (vacant->next) {
        vacant->next->previous = vacant;
    }
    arena->bins[bin] = vacant;
    arena->filled_bins |= (uint64_t)1 << bin;
}

static void take_from_bin(pl_arena *arena, arena_piece *piece) {
    unsigned bin = bin_of(piece->size);
    vacancy *vacant = (vacancy *)piece;
    piece->is_vacant = false;
    *(vacant->previous ? &vacant->previous->next : &arena->bins[bin]) = vacant->next;
    if (vacant->next) {
        vacant->next->previous = vacant->previous;
    }
    arena->filled_bins &= ~((uint64_t)!arena->bins[bin] << bin);
}

static void vacate(pl_arena *arena, arena_piece *piece) {
    arena_piece *after = piece_at(piece, piece->size);
    if (!piece->is_last && after->is_vacant) {
        take_from_bin(arena, after);
        resize_piece(piece, piece->size + after->size, after->is_last);
    }
    arena_piece *before = (arena_piece *)((char *)piece - piece->size_before);
    if (before != piece && before->is_vacant) {
        take_from_bin(arena, before);
        resize_piece(before, before->size + piece->size, piece->is_last);
        piece = before;
    }
    put_in_bin(arena, piece);
}

/* Every piece has room to be a vacancy. */
static uint32_t piece_size_for(size_t size) {
    return (uint32_t)pl_round_up(sizeof(arena_piece) + size, sizeof(vacancy));
}

void pl_arena_shrink(pl_arena *arena, void *piece, size_t size) {
    arena_piece *kept = (arena_piece *)piece - 1;
    uint32_t kept_size = piece_size_for(size);
    if (kept->size >= kept_size + sizeof(vacancy)) {
        arena_piece *rest = piece_at(kept, kept_size);
        rest->is_vacant = false;
        resize_piece(rest, kept->size - kept_size, kept->is_last);
        resize_piece(kept, kept_size, false);
        vacate(arena, rest);
    }
}

void pl_arena_give(pl_arena *arena, void *piece) {
    vacate(arena, (arena_piece *)piece - 1);
}

/* Returns the one piece that fills it. */
static arena_piece *add_region(arena_region **regions, arena_region *region) {
    *region = (arena_region){.next = *regions, .size = REGION_SIZE};
    *regions = region;
    arena_piece *piece = (arena_piece *)(region + 1);
    resize_piece(piece, REGION_SIZE - sizeof *region, true);
    return piece;
}

pl_arena *pl_arena_new(bool wants_huge_pages) {
    arena_region *first = pl_pages_map(REGION_SIZE, wants_huge_pages ? REGION_SIZE : 0);
    if (!first) {
        return NULL;
    }
    bool is_slow = wants_huge_pages && pl_pages_come_slowly(first);
    if (is_slow) {
        pl_pages_stop_growing(first, REGION_SIZE);
    }
    arena_region *regions = NULL;
    pl_arena *arena = (pl_arena *)(add_region(&regions, first) + 1);
    *arena = (pl_arena){.regions = regions, .has_huge_pages = wants_huge_pages && !is_slow};
    pl_arena_shrink(arena, arena, sizeof *arena);
    return arena;
}

bool pl_arena_has_huge_pages(const pl_arena *arena) {
    return arena->has_huge_pages;
}

/* The newest piece of its own bin may fit, and any of a higher bin does. */
static arena_piece *find_vacancy(const pl_arena *arena, uint32_t size) {
    unsigned bin = bin_of(size);
    if (arena->bins[bin] && arena->bins[bin]->piece.size >= size) {
        return &arena->bins[bin]->piece;
    }
    uint64_t higher = arena->filled_bins >> (bin + 1);
    return higher ? &arena->bins[bin + 1 + pl_lowest_bit(higher)]->piece : NULL;
}

void *pl_arena_take(pl_arena *arena, size_t size) {
    arena_piece *piece = find_vacancy(arena, piece_size_for(size));
    if (piece) {
        take_from_bin(arena, piece);
    } else {
        arena_region *region = pl_pages_map(REGION_SIZE, arena->has_huge_pages ? REGION_SIZE : 0);
        if (!region) {
            return NULL;
        }
        piece = add_region(&arena->regions, region);
    }
    pl_arena_shrink(arena, piece + 1, size);
    return piece + 1;
}

void pl_arena_trim(pl_arena *arena, size_t least) {
    for (unsigned bin = bin_of((uint32_t)least); bin < BIN_COUNT; bin++) {
        for (vacancy *vacant = arena->bins[bin]; vacant; vacant = vacant->next) {
            pl_pages_discard(vacant + 1, vacant->piece.size - sizeof *vacant);
        }
    }
}

/* Unmaps what follows its last piece in use. Linux takes the rest of a huge page back only when
 * memory runs short; making it do so at once would take a third as long as an everyday load. */
static void cut_region(pl_arena *arena, arena_region *region) {
    arena_piece *last = (arena_piece *)(region + 1);
    while (!last->is_last) {
        last = piece_at(last, last->size);
    }
    if (last->is_vacant) {
        take_from_bin(arena, last);
        size_t used = (size_t)((char *)last - (char *)region);
        region->size = (size_t)pl_round_up(used, LARGEST_SMALL_PAGE);
        pl_pages_shrink(region, REGION_SIZE, region->size);
    }
    pl_pages_stop_growing(region, region->size);
}

void pl_arena_close(pl_arena *arena) {
    for (arena_region **link = &arena->regions; *link;) {
        arena_region *region = *link;
        arena_piece *first = (arena_piece *)(region + 1);
        if (first->is_vacant && first->is_last) {
            take_from_bin(arena, first);
            *link = region->next;
            pl_pages_unmap(region, REGION_SIZE);
        } else {
            cut_region(arena, region);
            link = &region->next;
        }
    }
    pl_arena_trim(arena, LEAST_TRIMMED);
}

void pl_arena_free(pl_arena *arena) {
    for (arena_region *region = arena->regions; region;) {
        arena_region *next = region->next;
        pl_pages_unmap(region, region->size);
        region = next;
    }
}
