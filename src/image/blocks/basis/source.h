/* A Basis image once its lossless packing is undone, when any of its blocks can be read alone. */
#ifndef PL_IMAGE_BLOCKS_BASIS_SOURCE_H
#define PL_IMAGE_BLOCKS_BASIS_SOURCE_H

#include "base/jobs.h"
#include "image/blocks/basis/etc1s.h"
#include "image/blocks/files/container.h"

/* Blocks are numbered by face, then row, then column. */
typedef struct pl_basis_level {
    size_t columns, rows, block_count;
    const uint8_t *uastc;
    const pl_etc1s_indices *slices[2]; /* colour, and alpha or NULL */
    void *memory;
} pl_basis_level;

typedef struct pl_basis_source {
    pl_decoding *decoding;
    const pl_container *container;
    uint32_t worker_count;
    atomic_bool is_damaged;
    pl_basis_lz lz;
    pl_basis_level levels[PL_MOST_LEVELS];
} pl_basis_source;

/* Fills in a source that has only its first two members. Fails as a codec's steps do. Close it in
 * any case. */
bool pl_open_basis(pl_basis_source *source);
void pl_close_basis(pl_basis_source *source);

/* Runs tasks on the load's threads, if the image may use them. A task that finds damage sets
 * `is_damaged`. Fails as a codec's steps do. */
bool pl_run_basis_tasks(pl_basis_source *source, size_t count, pl_task_fn *run, void *context);

static inline pl_etc1s_block pl_etc1s_block_at(const pl_basis_source *source,
                                               const pl_etc1s_indices *slice, size_t block) {
    return slice ? (pl_etc1s_block){&source->lz.endpoints[slice[block].endpoint],
                                    source->lz.selectors[slice[block].selectors]}
                 : (pl_etc1s_block){0};
}

/* With its channels where plinth has them. False if the block is invalid. */
bool pl_decode_basis_block(const pl_basis_source *source, const pl_basis_level *level, size_t block,
                           pl_tile *tile);

#endif
