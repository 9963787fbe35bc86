/* Allocation on behalf of a load, within its memory limit. All of it may be called from any of the
 * load's threads. NULL means that the load has failed, and says why. */
#ifndef PL_BASE_MEMORY_H
#define PL_BASE_MEMORY_H

#include "base/load.h"

/* Blocks: scratch memory that lasts until pl_release or the end of the load. A block is followed
 * by PL_BLOCK_SLACK readable bytes, so a wide load of its last item needs no special case. */
#define PL_BLOCK_SLACK 16
void *pl_allocate(pl_load *load, size_t count, size_t item_size);
void *pl_allocate_zeroed(pl_load *load, size_t count, size_t item_size);
void pl_release(pl_load *load, void *block); /* NULL is allowed */

/* Returns a block of `count` items that starts with the first `kept` of this one, which it replaces
 * unless that has room. This one may be NULL, and stays as it is after a failure. */
void *pl_extend(pl_load *load, void *block, size_t kept, size_t count, size_t item_size);

/* A block that the load can do without. NULL, with no failure, if memory is at all tight, or comes
 * from the caller's allocator, where untouched bytes may not be free. */
void *pl_allocate_if_plentiful(pl_load *load, size_t count, size_t item_size);

/* For a block that several threads fill in turn: says that this one has written the bytes from
 * `from` to `to`. Threads that reach a new huge page together each have one zeroed, all but one in
 * vain, so the thread that passes a point shortly before it asks for it. */
void pl_note_filled(void *block, size_t from, size_t to);

/* Says that the bytes from `from` to `to` will not be read again, so that a large block can give
 * its memory back while its successor fills. Any thread may say so, once for each byte. It goes a
 * strip at a time, and each interrupts all the threads. `strip_size` is the same for a whole block,
 * and a multiple of the least. */
#define PL_LEAST_STRIP_SIZE ((size_t)256 << 10)
void pl_note_spent(void *block, size_t from, size_t to, size_t strip_size);

/* The same for all bytes from `size` on. The block may be NULL. */
void pl_note_unused(void *block, size_t size);

/* Says that the load is about to need the most memory. A large one then gives back what it keeps
 * for small blocks to come. */
void pl_note_peak_coming(pl_load *load);

/* Hands the first `size` bytes of a block to the scene. Returns their address, which may be new. */
void *pl_keep(pl_load *load, void *block, size_t size);

/* Records: zeroed, cheap however small, and never freed alone. Those from pl_record belong to the
 * scene, and those from pl_scratch_record last until the end of the load. */
void *pl_record(pl_load *load, size_t count, size_t item_size);
void *pl_scratch_record(pl_load *load, size_t count, size_t item_size);

/* Says that about this many bytes of input are to be loaded. If that makes it worth while, the
 * load's small blocks will share huge pages. */
void pl_expect_input(pl_load *load, uint64_t size);

/* Frees all the scratch memory. Nothing can be allocated afterwards. */
void pl_release_all(pl_load *load);

/* `release` and `user` are those of the options that the pool's load had. */
void pl_pool_free(pl_pool *pool, plinth_release_fn *release, void *user);

/* What a call made, once it is the caller's to free. */
typedef struct pl_result_memory {
    pl_pool pool;
    plinth_release_fn *release;
    void *allocator_user;
} pl_result_memory;

/* Takes the result from a load, so that it outlives it. */
pl_result_memory pl_take_result(pl_load *load);

/* It takes a copy, because the original is usually among what is freed. */
void pl_free_result(pl_result_memory memory);

#endif
