#include "base/jobs.h"

typedef struct task_list {
    pl_load *load;
    pl_task_fn *run;
    void *context;
    size_t count;
    atomic_size_t next;
} task_list;

uint32_t pl_worker_count(const pl_load *load, uint64_t work, uint64_t work_per_worker) {
    uint64_t deserved = PL_MAX(work / work_per_worker, 1);
    return (uint32_t)PL_MIN(deserved, load->options.threads);
}

static void work_through_tasks(void *context, uint32_t worker) {
    task_list *list = context;
    for (;;) {
        size_t task = atomic_fetch_add_explicit(&list->next, 1, memory_order_relaxed);
        if (task >= list->count || !pl_progress(list->load, task, list->count) ||
            !list->run(list->context, task, worker)) {
            return;
        }
    }
}

bool pl_run_tasks(pl_load *load, uint32_t worker_count, size_t task_count, pl_task_fn *run,
                  void *context) {
    task_list list = {.load = load, .run = run, .context = context, .count = task_count};
    uint32_t jobs = (uint32_t)PL_MIN(worker_count, task_count);
    if (jobs <= 1) {
        work_through_tasks(&list, 0);
    } else if (load->options.run_jobs) {
        load->options.run_jobs(load->options.jobs_user, work_through_tasks, &list, jobs);
    } else {
        pl_run_on_threads(NULL, work_through_tasks, &list, jobs);
    }
    return !pl_failed(load);
}
