/* Hands out tasks to the threads of a load, or to the caller's job runner. */
#include "base/jobs.h"

typedef struct task_list {
    pl_load *load;
    pl_task_fn *run;
    void *context;
    size_t count;
    atomic_size_t next;
} task_list;

uint32_t pl_worker_count(pl_load *load, uint64_t work, uint64_t work_per_worker) {
    if (!PL_HAS_THREADS) {
        return 1;
    }
    /* Far less repays a thread that is there already. */
    uint64_t deserved = work / (load->crew ? (work_per_worker + 7) / 8 : work_per_worker);
    uint32_t most = deserved > 1 ? pl_thread_count(load) : 1;
    return (uint32_t)PL_MIN(PL_MAX(deserved, 1), most);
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

static void run_jobs(pl_load *load, plinth_job_fn *job, void *context, uint32_t count) {
    if (!PL_HAS_THREADS || count <= 1) {
        job(context, 0);
    } else if (load->options.run_jobs) {
        load->options.run_jobs(load->options.jobs_user, job, context, count);
    } else {
        pl_offer offer = {.job = job, .context = context, .wanted = count - 1};
        pl_make_offer(load, &offer);
        job(context, 0);
        pl_close_offer(load, &offer);
    }
}

bool pl_run_tasks(pl_load *load, uint32_t worker_count, size_t task_count, pl_task_fn *run,
                  void *context) {
    task_list list = {.load = load, .run = run, .context = context, .count = task_count};
    run_jobs(load, work_through_tasks, &list, (uint32_t)PL_MIN(worker_count, task_count));
    return !pl_failed(load);
}

static void work_through_side_tasks(void *context, uint32_t index) {
    (void)index;
    pl_side_tasks *side = context;
    for (size_t task; (task = atomic_fetch_add(&side->next, 1)) < side->count;) {
        if (pl_failed(side->load) || !side->run(side->context, task) ||
            !pl_advance_side(side->load, side->share / (float)side->count)) {
            return;
        }
    }
}

void pl_start_side_tasks(pl_load *load, pl_side_tasks *side) {
    if (side->count == 0) {
        return;
    }
    side->load = load;
    pl_begin_side(load, side->share);
    if (load->options.run_jobs) {
        run_jobs(load, work_through_side_tasks, side, pl_worker_count(load, side->count, 1));
        return;
    }
    side->offer = (pl_offer){.job = work_through_side_tasks,
                             .context = side,
                             .wanted = pl_worker_count(load, side->count + 1, 1) - 1};
    if (side->offer.wanted > 0) {
        pl_make_offer(load, &side->offer);
    }
}

bool pl_finish_side_tasks(pl_load *load, pl_side_tasks *side) {
    work_through_side_tasks(side, 0);
    if (side->offer.wanted > 0) {
        pl_close_offer(load, &side->offer);
    }
    return !pl_failed(load);
}
