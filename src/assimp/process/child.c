#include "assimp/process/child.h"

#include "base/crew.h"
#include "base/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#define ASSIMP_OWN_BYTES (UINT64_C(32) << 20) /* its code and its importers */
#define BYTES_PER_SECOND (UINT64_C(32) << 20)
#define FEWEST_SECONDS 5
#define PATIENCE_PER_SECOND 10 /* since a busy machine runs the child only part of the time */
#define MICROSECONDS_BETWEEN_CHECKS 2000
#define CHILD_SOCKET 3

#ifdef __APPLE__
#define MAXRSS_UNIT 1
#else
#define MAXRSS_UNIT 1024
#endif

enum {
    EXIT_OVER_MEMORY = 100,
    EXIT_OVER_TIME
};

/* ---- In the child -------------------------------------------------------------------------- */

/* The child watches itself from a timer. RLIMIT_AS would count what the caller has merely reserved,
 * macOS ignores it, and Assimp often goes on after a refusal. Only the child writes to this. */
static struct {
    uint64_t first_bytes;
    _Atomic uint64_t bytes, seconds;
} watch;

static pl_allowance used_so_far(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (pl_allowance){.bytes = (uint64_t)usage.ru_maxrss * MAXRSS_UNIT - watch.first_bytes,
                          .seconds = (uint64_t)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec)};
}

static void check_allowance(int signal_number) {
    (void)signal_number;
    pl_allowance used = used_so_far();
    if (used.bytes > watch.bytes || used.seconds >= watch.seconds) {
        _exit(used.bytes > watch.bytes ? EXIT_OVER_MEMORY : EXIT_OVER_TIME);
    }
}

void pl_accept_allowance(pl_allowance allowance) {
    watch.bytes = allowance.bytes;
    watch.seconds = allowance.seconds;
}

static void handle_signal(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
}

/* The caller's handlers must never run here: they may report a crash or delete its files. So a
 * fault just ends the child, and other signals stay blocked. */
static void start_watching(pl_allowance allowance) {
    static const int faults[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    for (size_t i = 0; i < PL_COUNT_OF(faults); i++) {
        handle_signal(faults[i], SIG_DFL);
    }
    watch.first_bytes = used_so_far().bytes;
    pl_accept_allowance(allowance);
    handle_signal(SIGPROF, check_allowance);
    const struct timeval period = {.tv_usec = MICROSECONDS_BETWEEN_CHECKS};
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
}

static void close_descriptors_from(int first) {
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 34
    closefrom(first);
#else
    for (int descriptor = getdtablesize(); descriptor-- > first;) {
        close(descriptor);
    }
#endif
}

/* Leaves it the socket and nothing else: it can't print, open a file or dump its core. */
static void confine(int socket) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_DUMPABLE, 0);
#endif
    dup2(socket, CHILD_SOCKET);
    close_descriptors_from(CHILD_SOCKET + 1);
    for (int descriptor = 0; descriptor < CHILD_SOCKET; descriptor++) {
        close(descriptor);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0});
}

/* ---- In the load --------------------------------------------------------------------------- */

pl_allowance pl_renew_allowance(pl_pipe *pipe) {
    uint64_t limit = pl_memory_limit(pipe->load);
    uint64_t left = PL_MIN(limit - pipe->load->memory_used, UINT64_MAX - ASSIMP_OWN_BYTES);
    pl_allowance allowance = {.bytes = left + ASSIMP_OWN_BYTES,
                              .seconds = PL_MAX(limit / BYTES_PER_SECOND, FEWEST_SECONDS)};
    pipe->patience = (double)allowance.seconds * PATIENCE_PER_SECOND;
    return allowance;
}

static bool fail_to_start(pl_load *load, int cause) {
    return pl_fail(load, PLINTH_ERROR_OUT_OF_MEMORY, pl_whole_model(load),
                   "Assimp's process can't be started: %s", strerror(cause));
}

bool pl_start_child(pl_load *load, pl_child *child, pl_child_fn *run, const void *context) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        return fail_to_start(load, errno);
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    child->pipe = (pl_pipe){.load = load, .socket = ends[0]};
    pl_allowance allowance = pl_renew_allowance(&child->pipe);

    pl_dismiss_crew(load);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    child->id = fork();
    int cause = errno;
    if (child->id == 0) {
        confine(ends[1]);
        start_watching(allowance);
        child->pipe = (pl_pipe){.socket = CHILD_SOCKET};
        run(&child->pipe, context);
        pl_pipe_flush(&child->pipe);
        _exit(0);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    close(ends[1]);
    if (child->id < 0) {
        close(ends[0]);
        return fail_to_start(load, cause);
    }
    return true;
}

/* -1 unless it exited by itself. A program that reaps all its children may have taken the status,
 * and then the id may be another process's by now. */
static int reap(pid_t id) {
    int status = 0;
    pid_t reaped = waitpid(id, &status, WNOHANG);
    if (reaped == 0) {
        kill(id, SIGKILL);
        do {
            reaped = waitpid(id, &status, 0);
        } while (reaped < 0 && errno == EINTR);
    }
    return reaped == id && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

bool pl_end_child(pl_child *child) {
    pl_load *load = child->pipe.load;
    int status = reap(child->id);
    close(child->pipe.socket);
    if (status == EXIT_OVER_MEMORY) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                       "Assimp needs more than the memory limit of %llu bytes for it; the file may "
                       "be damaged, or else raise memory_limit (--memory-limit)",
                       (unsigned long long)pl_memory_limit(load));
    }
    if (status == EXIT_OVER_TIME || child->pipe.waited >= child->pipe.patience) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                       "Assimp needs more than %llu seconds for it; the file may be damaged, or "
                       "else raise memory_limit (--memory-limit), which also sets the time",
                       (unsigned long long)pl_renew_allowance(&child->pipe).seconds);
    }
    return !pl_failed(load);
}
