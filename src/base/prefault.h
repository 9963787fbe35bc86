/* Has an idle thread ask for a block's fresh pages, which the system must zero, while this one does
 * work that can't be shared. */
#ifndef PL_BASE_PREFAULT_H
#define PL_BASE_PREFAULT_H

#include "base/crew.h"

typedef struct pl_prefault {
    void *block;
    size_t size;
    atomic_bool is_stopped;
    pl_offer offer;
} pl_prefault;

/* For the first `size` bytes of a block, if that is worth a thread. Not from within a task. */
void pl_start_prefault(pl_load *load, pl_prefault *prefault, void *block, size_t size);

/* It must be called before the block is released, and may be for a zeroed `prefault`. */
void pl_stop_prefault(pl_load *load, pl_prefault *prefault);

#endif
