/* Running on several threads, waiting for another, and locks. */
#ifndef PL_BASE_THREADS_H
#define PL_BASE_THREADS_H

#include "base/system/system.h"

/* How many processors this process may keep busy. */
uint32_t pl_processor_count(void);

/* Runs each job on a thread of its own, the first on the caller's. So does any job whose thread the
 * system refuses. `count` is at most PL_MAX_THREADS. */
void pl_run_on_threads(size_t stack_size, plinth_job_fn *job, void *context, uint32_t count);

enum {
    PL_SPINS = 200,
    PL_SPINS_AND_YIELDS = 2200
};

/* One step of a wait loop that stays awake. False after about a millisecond, when it is time to
 * sleep instead. Start `attempts` at zero. */
static inline bool pl_spin(uint32_t *attempts) {
    if (*attempts >= PL_SPINS_AND_YIELDS) {
        return false;
    }
    if (++*attempts > PL_SPINS) {
        pl_yield();
    }
    return true;
}

/* The same, but it goes on to sleep, for longer each time, so that a long wait costs next to
 * nothing. */
static inline void pl_wait_a_moment(uint32_t *attempts) {
    enum {
        NAP_STEP = 20, /* in microseconds */
        LONGEST_NAP = 2000
    };
    if (!pl_spin(attempts)) {
        *attempts += *attempts < PL_SPINS_AND_YIELDS + LONGEST_NAP / NAP_STEP;
        pl_nap(NAP_STEP * (*attempts - PL_SPINS_AND_YIELDS));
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
