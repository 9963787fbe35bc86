/* For tasks that may each find a fault in the file. Failing the load at once would stop the earlier
 * tasks, and let the threads' timing pick the error. So they note their faults here and return
 * true, and the first in the tasks' order is reported when all have ended. */
#ifndef PL_BASE_FIRST_FAULT_H
#define PL_BASE_FIRST_FAULT_H

#include "base/load.h"

/* Zero holds none. */
typedef struct pl_first_fault {
    pl_lock lock;
    atomic_size_t task; /* plus one */
    char cause[256];
} pl_first_fault;

/* Returns false. */
PL_PRINTF(3, 4) bool pl_note_fault(pl_first_fault *first, size_t task, const char *format, ...);

/* Whether an earlier task has a fault, so that this one needn't run. */
static inline bool pl_follows_fault(pl_first_fault *first, size_t task) {
    size_t faulty = atomic_load_explicit(&first->task, memory_order_relaxed);
    return faulty > 0 && faulty <= task;
}

/* Fails the load with PLINTH_ERROR_DATA if there is one. */
bool pl_report_fault(pl_load *load, pl_first_fault *first);

#endif
