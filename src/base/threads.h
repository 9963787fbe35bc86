/* The little that plinth needs from the system's threads. */
#ifndef PL_BASE_THREADS_H
#define PL_BASE_THREADS_H

#include <plinth/plinth.h>
#include <stdatomic.h>

#define PL_MAX_THREADS 64

/* How many processors this process may run on. */
uint32_t pl_processor_count(void);

/* The default plinth_run_jobs_fn: a thread for each job, the first being the caller's. */
void pl_run_on_threads(void *user, plinth_job_fn *job, void *context, uint32_t count);

/* One step of a wait loop: spins at first, then yields, then sleeps. Start `attempts` at zero. */
void pl_wait_a_moment(uint32_t *attempts);

/* A lock for short sections. Zero is unlocked, and it needs no cleaning up. */
typedef struct pl_lock {
    atomic_bool held;
} pl_lock;

static inline bool pl_lock_try(pl_lock *lock) {
    return !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

static inline void pl_lock_take(pl_lock *lock) {
    for (uint32_t attempts = 0; !pl_lock_try(lock);) {
        pl_wait_a_moment(&attempts);
    }
}

static inline void pl_lock_give(pl_lock *lock) {
    atomic_store_explicit(&lock->held, false, memory_order_release);
}

#endif
