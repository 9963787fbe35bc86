/* Spreads a list of tasks over the load's threads. */
#ifndef PL_BASE_JOBS_H
#define PL_BASE_JOBS_H

#include "base/crew.h"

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

    pl_load *load;
    atomic_size_t next;
    pl_offer offer;
} pl_side_tasks;

/* Has the other threads run the tasks, in order, while this one goes on. Those that find none left
 * help with pl_run_tasks again. A caller's job runner can't be left running, so with one the tasks
 * are done when this returns. The first four fields must be set, and the rest zero. */
void pl_start_side_tasks(pl_load *load, pl_side_tasks *side);

/* Helps with those that are left, and waits for all. It must be called after a failure too. Zero
 * tasks need not have been started. False if the load failed. */
bool pl_finish_side_tasks(pl_load *load, pl_side_tasks *side);

#endif
