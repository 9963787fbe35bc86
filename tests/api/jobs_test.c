/* Side tasks, which share the load's jobs with a lead that has task lists of its own. */
#include "base/jobs.h"
#include "support/folder.h"
#include "support/testing.h"

#define SIDE_TASKS 5
#define LISTS 50
#define LIST_TASKS 40
#define LIST_WORKERS 3

typedef struct tally {
    pl_load load;
    int side_runs[SIDE_TASKS], list_runs[LIST_TASKS];
    atomic_bool busy[LIST_WORKERS];
    atomic_int clashes;
    int runner_depth;
    float progress;
} tally;

static bool count_side_task(void *context, size_t task) {
    ((tally *)context)->side_runs[task]++;
    return true;
}

static bool count_list_task(void *context, size_t task, uint32_t worker) {
    tally *counts = context;
    counts->clashes += worker >= LIST_WORKERS || atomic_exchange(&counts->busy[worker], true);
    counts->list_runs[task]++;
    counts->busy[worker % LIST_WORKERS] = false;
    return true;
}

/* Were it one of the caller's jobs, the others would wait for it on the caller's threads. */
static void lead(tally *counts) {
    counts->clashes += counts->runner_depth > 0;
    for (int i = 0; i < LISTS; i++) {
        pl_run_tasks(&counts->load, LIST_WORKERS, LIST_TASKS, count_list_task, counts);
    }
}

static void run_without_nesting(void *user, plinth_job_fn *job, void *context, uint32_t count) {
    tally *counts = user;
    assert_int_equal(counts->runner_depth++, 0);
    while (count-- > 0) {
        job(context, count);
    }
    counts->runner_depth--;
}

static bool note_progress(void *user, float fraction) {
    tally *counts = user;
    counts->clashes += fraction < counts->progress;
    counts->progress = fraction;
    return true;
}

static void every_task_runs_once(void **state) {
    (void)state;
    for (uint32_t round = 0; round < 14; round++) {
        tally counts = {0};
        plinth_options options = {.threads = 1 + round / 2,
                                  .run_jobs = round % 2 ? run_without_nesting : NULL,
                                  .jobs_user = &counts,
                                  .progress = note_progress,
                                  .progress_user = &counts};
        pl_load_begin(&counts.load, &options, "test");
        pl_begin_stage(&counts.load, 0, 1);
        pl_side_tasks side = {
            .count = SIDE_TASKS, .run = count_side_task, .context = &counts, .share = 0.5F};
        pl_start_side_tasks(&counts.load, &side);
        lead(&counts);
        assert_true(pl_finish_side_tasks(&counts.load, &side));
        assert_true(pl_progress(&counts.load, 1, 1));
        for (size_t i = 0; i < LIST_TASKS; i++) {
            assert_int_equal(counts.list_runs[i], LISTS);
            assert_int_equal(counts.side_runs[i % SIDE_TASKS], 1);
        }
        assert_int_equal(counts.clashes, 0);
        assert_true(counts.progress == 1);
        pl_load_end(&counts.load);
    }
}

/* No task ends until all have begun, so each needs a thread of its own. */
static bool meet_the_others(void *context, size_t task, uint32_t worker) {
    (void)task, (void)worker;
    atomic_uint *arrived = context;
    atomic_fetch_add(arrived, 1);
    for (uint32_t attempts = 0; atomic_load(arrived) < LIST_WORKERS;) {
        pl_wait_a_moment(&attempts);
    }
    return true;
}

static void helpers_that_fell_asleep_come_back_for_the_next_step(void **state) {
    (void)state;
    pl_load load;
    pl_load_begin(&load, &(plinth_options){.threads = LIST_WORKERS}, "test");
    for (int step = 0; step < 3; step++) {
        atomic_uint arrived = 0;
        assert_true(pl_run_tasks(&load, LIST_WORKERS, LIST_WORKERS, meet_the_others, &arrived));
        assert_int_equal(arrived, LIST_WORKERS);
        pl_nap(20000);
    }
    pl_load_end(&load);
    assert_null(load.crew);
}

#ifdef __linux__
static void a_container_has_as_many_threads_as_its_quota(void **state) {
    const char *root = folder_path(*state, "");
    assert_int_equal(pl_cpu_quota(root), 0);
    folder_write(*state, "proc/self/cgroup", "0::/pod/job\n");
    folder_write(*state, "sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
    assert_int_equal(pl_cpu_quota(root), 0);
    folder_write(*state, "sys/fs/cgroup/cpu.max", "800000 100000\n");
    assert_int_equal(pl_cpu_quota(root), 8);
    folder_write(*state, "sys/fs/cgroup/pod/cpu.max", "150000 100000\n");
    assert_int_equal(pl_cpu_quota(root), 2);

    folder_write(*state, "proc/self/cgroup", "5:cpuset:/a\n4:cpu,cpuacct:/docker/ab12\n0::/pod\n");
    folder_write(*state, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    folder_write(*state, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(pl_cpu_quota(root), 0);
    folder_write(*state, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000\n");
    assert_int_equal(pl_cpu_quota(root), 3);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_task_runs_once),
        cmocka_unit_test(helpers_that_fell_asleep_come_back_for_the_next_step),
#ifdef __linux__
        FOLDER_TEST(a_container_has_as_many_threads_as_its_quota),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
