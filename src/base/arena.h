/* Pieces of huge pages, for blocks that are too small to have such pages to themselves. Faulting in
 * a huge page takes as long as some sixty small ones, and a piece that is given back is used again
 * while it is still in the cache. One thread at a time may use an arena. */
#ifndef PL_BASE_ARENA_H
#define PL_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct pl_arena pl_arena;

/* NULL if the system refuses, here and below. */
pl_arena *pl_arena_new(bool wants_huge_pages);

/* False too if its first huge page was so slow to come that it goes on in small ones. */
bool pl_arena_has_huge_pages(const pl_arena *arena);

/* `size` is at most PL_HUGE_PAGE. The piece is aligned to 16 bytes. */
void *pl_arena_take(pl_arena *arena, size_t size);

/* Gives back all but the first `size` bytes of a piece. */
void pl_arena_shrink(pl_arena *arena, void *piece, size_t size);
void pl_arena_give(pl_arena *arena, void *piece);

/* Gives the system the memory of each gap between pieces that has about `least` bytes or more. */
void pl_arena_trim(pl_arena *arena, size_t least);

/* The same for all that is worth it, and for good: no more pieces will be taken. */
void pl_arena_close(pl_arena *arena);

/* Frees the pieces too. */
void pl_arena_free(pl_arena *arena);

#endif
