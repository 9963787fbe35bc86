/* Hands out tasks to the threads of a load, or to the caller's job runner. */
#include "base/jobs.h"

typedef struct task_list {
    pl_load *load;
    pl_task_fn *run;
    void *context;
    size_t count;
    atomic_size_t next;
} task_list;

/* Counting processors takes as long as loading a small file, so it waits until it matters. */
static uint32_t count_threads(pl_load *load) {
    uint32_t count = atomic_load(&load->thread_count);
    if (count == 0) {
        count = load->options.threads ? load->options.threads : pl_processor_count();
        count = PL_MIN(count, PL_MAX_THREADS);
        atomic_store(&load->thread_count, count);
    }
    return count;
}

uint32_t pl_worker_count(pl_load *load, uint64_t work, uint64_t work_per_worker) {
    if (!PL_HAS_THREADS) {
        return 1;
    }
    uint64_t deserved = work / work_per_worker;
    uint32_t most = deserved > 1 ? count_threads(load) : 1;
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
        pl_run_on_threads(PL_JOB_STACK_SIZE, job, context, count);
    }
}

/* The jobs of pl_run_alongside. A job runner can't be expected to take a call from within a job, so
 * the lead offers its task lists to the jobs that are running already. */
typedef struct pl_team {
    pl_load *load;
    bool (*lead)(void *context);
    void *context;
    const pl_side_tasks *side;
    atomic_size_t next_side_task;
    atomic_bool has_lead, lead_is_done;

    pl_lock lock; /* for the next three */
    task_list *offered;
    uint32_t joined, wanted; /* workers on that list */
    atomic_uint helping;
} pl_team;

static void run_with_team(pl_team *team, task_list *list, uint32_t worker_count) {
    pl_lock_take(&team->lock);
    team->offered = list;
    team->joined = 1;
    team->wanted = worker_count;
    pl_lock_give(&team->lock);

    work_through_tasks(list, 0);

    pl_lock_take(&team->lock);
    team->offered = NULL;
    pl_lock_give(&team->lock);
    for (uint32_t attempts = 0; atomic_load(&team->helping) > 0;) {
        pl_wait_a_moment(&attempts);
    }
}

static bool try_to_help(pl_team *team) {
    pl_lock_take(&team->lock);
    task_list *list = team->joined < team->wanted ? team->offered : NULL;
    uint32_t worker = team->joined;
    if (list) {
        team->joined++;
        atomic_fetch_add(&team->helping, 1);
    }
    pl_lock_give(&team->lock);
    if (list) {
        work_through_tasks(list, worker);
        atomic_fetch_sub(&team->helping, 1);
    }
    return list != NULL;
}

static void work_through_side_tasks(void *context, uint32_t index) {
    (void)index;
    pl_team *team = context;
    const pl_side_tasks *side = team->side;
    for (size_t task; (task = atomic_fetch_add(&team->next_side_task, 1)) < side->count;) {
        if (pl_failed(team->load) || !side->run(side->context, task) ||
            !pl_advance_side(team->load, side->share / (float)side->count)) {
            return;
        }
    }
}

/* The first job to start leads, so no job ever waits for one that hasn't started. */
static void work_in_team(void *context, uint32_t index) {
    pl_team *team = context;
    if (!atomic_exchange(&team->has_lead, true)) {
        team->lead(team->context);
        atomic_store(&team->lead_is_done, true);
    }
    work_through_side_tasks(team, index);
    for (uint32_t attempts = 0; !atomic_load(&team->lead_is_done); pl_wait_a_moment(&attempts)) {
        attempts = try_to_help(team) ? 0 : attempts;
    }
}

bool pl_run_alongside(pl_load *load, bool (*lead)(void *context), void *context,
                      const pl_side_tasks *side) {
    if (side->count == 0) {
        return lead(context);
    }
    pl_team team = {.load = load, .lead = lead, .context = context, .side = side};
    pl_begin_side(load, side->share);
    if (load->options.run_jobs) {
        run_jobs(load, work_through_side_tasks, &team, pl_worker_count(load, side->count, 1));
        return !pl_failed(load) && lead(context);
    }
    load->team = &team;
    run_jobs(load, work_in_team, &team, count_threads(load));
    load->team = NULL;
    return !pl_failed(load);
}

bool pl_run_tasks(pl_load *load, uint32_t worker_count, size_t task_count, pl_task_fn *run,
                  void *context) {
    task_list list = {.load = load, .run = run, .context = context, .count = task_count};
    uint32_t jobs = (uint32_t)PL_MIN(worker_count, task_count);
    if (PL_HAS_THREADS && load->team) {
        run_with_team(load->team, &list, jobs);
    } else {
        run_jobs(load, work_through_tasks, &list, jobs);
    }
    return !pl_failed(load);
}
