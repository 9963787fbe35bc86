/* Whatever Assimp's process does, the load gets an error and its caller is unharmed. */
#include "assimp/process/child.h"
#include "support/testing.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct outcome {
    bool has_answered;
    uint8_t answer;
    plinth_error error;
} outcome;

static outcome run_child(pl_child_fn *run, plinth_options options, double patience) {
    pl_load load;
    pl_load_begin(&load, &options, "model");
    pl_child child;
    outcome result = {0};
    assert_true(pl_start_child(&load, &child, run, NULL));
    child.pipe.patience = patience > 0 ? patience : child.pipe.patience;
    result.has_answered = pl_pipe_receive(&child.pipe, &result.answer, 1);
    pl_end_child(&child);
    result.error = load.error;
    pl_load_end(&load);
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
    return result;
}

static void assert_limited(outcome result, const char *words) {
    assert_int_equal(result.error.status, PLINTH_ERROR_LIMIT);
    assert_non_null(strstr(result.error.cause, words));
}

static void take_memory(pl_pipe *pipe, const void *context) {
    (void)context;
    static void *volatile latest;
    for (size_t megabytes = 0; megabytes < 1000; megabytes++) {
        latest = malloc(1 << 20);
        memset(latest, 1, 1 << 20);
    }
    pl_pipe_send(pipe, "", 1);
}

static void memory_follows_the_limit(void **state) {
    (void)state;
    assert_limited(run_child(take_memory, (plinth_options){.memory_limit = 1000000}, 0),
                   "memory limit of 1000000 bytes");
}

static void spin(pl_pipe *pipe, const void *context) {
    (void)pipe, (void)context;
    pl_accept_allowance((pl_allowance){.bytes = UINT64_MAX, .seconds = 1});
    while (getppid() > 1) {
    }
}

static void sleep_on(pl_pipe *pipe, const void *context) {
    (void)pipe, (void)context;
    sleep(1000);
}

static void time_runs_out_whether_it_works_or_waits(void **state) {
    (void)state;
    assert_limited(run_child(spin, (plinth_options){0}, 1000), "seconds");
    assert_limited(run_child(sleep_on, (plinth_options){0}, 0.1), "seconds");
}

static bool cancel(void *user, float fraction) {
    (void)user, (void)fraction;
    return false;
}

static void cancelling_ends_it(void **state) {
    (void)state;
    outcome result = run_child(sleep_on, (plinth_options){.progress = cancel}, 1000);
    assert_int_equal(result.error.status, PLINTH_ERROR_CANCELLED);
}

static volatile int *handler_calls; /* shared with the child */

static void count_call(int signal_number) {
    (void)signal_number;
    ++*handler_calls;
}

static void crash(pl_pipe *pipe, const void *context) {
    (void)pipe, (void)context;
    raise(SIGTERM);
    abort();
}

static void a_crash_runs_none_of_the_callers_handlers(void **state) {
    (void)state;
    handler_calls = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    static const int signals[] = {SIGABRT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        signal(signals[i], count_call);
    }
    assert_false(run_child(crash, (plinth_options){0}, 0).has_answered);
    assert_int_equal(*handler_calls, 0);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        signal(signals[i], SIG_DFL);
    }
}

static void count_files(pl_pipe *pipe, const void *context) {
    (void)context;
    uint8_t count = open("/dev/null", O_RDONLY) >= 0;
    for (int descriptor = 0; descriptor < 200; descriptor++) {
        count = (uint8_t)(count + (fcntl(descriptor, F_GETFD) >= 0));
    }
    pl_pipe_send(pipe, &count, 1);
}

static void it_has_no_file_but_its_socket(void **state) {
    (void)state;
    int callers = fcntl(STDOUT_FILENO, F_DUPFD, 100);
    for (int ignores = 0; ignores < 2; ignores++) {
        signal(SIGCHLD, ignores ? SIG_IGN : SIG_DFL); /* as servers do */
        outcome result = run_child(count_files, (plinth_options){0}, 0);
        assert_int_equal(result.error.status, PLINTH_OK);
        assert_int_equal(result.answer, 1);
    }
    signal(SIGCHLD, SIG_DFL);
    close(callers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_follows_the_limit),
        cmocka_unit_test(time_runs_out_whether_it_works_or_waits),
        cmocka_unit_test(cancelling_ends_it),
        cmocka_unit_test(a_crash_runs_none_of_the_callers_handlers),
        cmocka_unit_test(it_has_no_file_but_its_socket),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
