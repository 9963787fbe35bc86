/* The state of one load, which every stage is handed.
 *
 * A function that fails records why in the load, and returns false or NULL. Its callers only pass
 * that on: the load owns every allocation, so no error path has anything to free. */
#ifndef PL_BASE_LOAD_H
#define PL_BASE_LOAD_H

#include "base/compiler.h"
#include "base/cpu.h"
#include "base/threads.h"

#include <plinth/plinth.h>

/* A set of allocations that are freed together. See memory.h. */
typedef struct pl_pool {
    struct pl_block *blocks;
    char *room; /* what is left of the block that small records are cut from */
    size_t room_size;
    size_t record_bytes;
    struct pl_arena *arena; /* one that is freed with the pool, or NULL */
} pl_pool;

/* What a load must keep besides what its options ask for. */
typedef enum pl_purpose {
    PL_FOR_DRAWING,
    PL_FOR_CLIPS,     /* the model is one of another load's options.clips */
    PL_FOR_FILE_ORDER /* see scene/file_order.h */
} pl_purpose;

typedef struct pl_load {
    plinth_options options; /* with `crease_angle` resolved */
    const char *path;       /* of the model, for messages */
    pl_cpu cpu;
    pl_purpose purpose;

    _Atomic uint64_t input_size, pixel_count, float_size, inflated_size, effort; /* see limits.h */

    uint64_t memory_used;
    pl_pool scratch;        /* freed when the load ends */
    pl_pool result;         /* becomes the scene's */
    struct pl_arena *arena; /* holds the small blocks of both, and belongs to the result */
    bool may_use_arena;
    uint64_t heap_bytes; /* of all the small blocks so far */
    uint32_t mapping_count;
    pl_lock memory_lock;

    atomic_bool failed;
    plinth_error error; /* the first failure */
    struct pl_warnings *warnings;
    struct pl_inputs *inputs;
    struct pl_archive *archive; /* the one that the model lies in, or NULL */

    atomic_uint thread_count; /* 0 until a job first needs it */
    struct pl_crew *crew;     /* see crew.h */

    pl_lock progress_lock;
    float stage_start, stage_end, progress;
    float side_start, side_share, side_done;
    float reported;
} pl_load;

/* `options` must be complete and valid; `path` must outlive the load. */
void pl_load_begin(pl_load *load, const plinth_options *options, const char *path);

/* Ends the threads and frees both pools. To keep the result, copy that pool and zero it first. */
void pl_load_end(pl_load *load);

/* The same, and tells the caller how it went unless `error` is NULL. */
void pl_end_with_error(pl_load *load, plinth_error *error);

/* The most threads that the load may have at once. */
uint32_t pl_thread_count(pl_load *load);

static inline bool pl_failed(pl_load *load) {
    return atomic_load_explicit(&load->failed, memory_order_relaxed);
}

/* Says which span of the whole load's progress the next pl_progress calls cover. */
void pl_begin_stage(pl_load *load, float start, float end);

/* Reports how far the stage is, from any thread. False if the load was cancelled or has failed. */
bool pl_progress(pl_load *load, size_t done, size_t total);

/* For a long loop to call at each step. False if the load was cancelled or has failed. */
static inline bool pl_may_go_on(pl_load *load, size_t step) {
    return step % 1024 != 1023 || pl_progress(load, 0, 1);
}

/* Gives a share of the progress that is still to come to work that goes on beside the stages. */
void pl_begin_side(pl_load *load, float share);

/* Reports that some more of that share is done, from any thread. Returns as pl_progress does. */
bool pl_advance_side(pl_load *load, float amount);

#endif
