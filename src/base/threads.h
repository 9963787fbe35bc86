/* Waiting for another thread, and locks. */
#ifndef PL_BASE_THREADS_H
#define PL_BASE_THREADS_H

#include "base/system/system.h"

#include <stdatomic.h>

/* One step of a wait loop: spins for about a tenth of a millisecond, and then sleeps, for longer
 * each time, so that a long wait costs next to nothing. Start `attempts` at zero. */
static inline void pl_wait_a_moment(uint32_t *attempts) {
    enum {
        SPINS = 200,
        YIELDS = 200,
        NAP_STEP = 20, /* in microseconds */
        LONGEST_NAP = 2000
    };
    *attempts += *attempts < SPINS + YIELDS + LONGEST_NAP / NAP_STEP;
    if (*attempts > SPINS + YIELDS) {
        pl_nap(NAP_STEP * (*attempts - SPINS - YIELDS));
    } else if (*attempts > SPINS) {
        pl_yield();
    }
}

/* A lock for short sections. Zero is unlocked, and it needs no cleaning up. */
typedef struct pl_lock {
    atomic_bool held;
} pl_lock;

static inline bool pl_lock_try(pl_lock *lock) {
    return !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

static inline void pl_lock_take(pl_lock *lock) {
    for (uint32_t attempts = 0; PL_HAS_THREADS && !pl_lock_try(lock);) {
        pl_wait_a_moment(&attempts);
    }
}

static inline void pl_lock_give(pl_lock *lock) {
    atomic_store_explicit(&lock->held, false, memory_order_release);
}

#endif
