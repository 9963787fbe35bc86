/* Spreads a list of tasks over the load's threads. */
#ifndef PL_BASE_JOBS_H
#define PL_BASE_JOBS_H

#include "base/load.h"

/* `worker` is below the worker count, and no two tasks have the same one at once, so it can pick
 * scratch memory. A task that returns false must have failed the load. */
typedef bool pl_task_fn(void *context, size_t task, uint32_t worker);

/* How many workers `work` deserves, if it takes `work_per_worker` to repay starting a thread. */
uint32_t pl_worker_count(pl_load *load, uint64_t work, uint64_t work_per_worker);

/* Runs every task and reports the stage's progress; false if the load failed or was cancelled.
 * Tasks are begun in order, and only by a worker that is running, so a task may wait for an earlier
 * one whatever the job runner does. A task must not call this. */
bool pl_run_tasks(pl_load *load, uint32_t worker_count, size_t task_count, pl_task_fn *run,
                  void *context);

/* Long tasks that need nothing from the rest of the load. */
typedef struct pl_side_tasks {
    size_t count;
    bool (*run)(void *context, size_t task);
    void *context;
    float share; /* of the progress that is still to come, from 0 to 1 */
} pl_side_tasks;

/* Runs `lead` on this thread and the side tasks, in order, on the others. `lead` may call
 * pl_run_tasks, and a thread that finds no side task left waits to help with that. A caller's job
 * threads have better things to do than wait, so with those the side tasks come first. */
bool pl_run_alongside(pl_load *load, bool (*lead)(void *context), void *context,
                      const pl_side_tasks *side);

#endif
