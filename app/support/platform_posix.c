/* The process on POSIX systems: its signals, terminal, clock and streams. */
#include "support/platform.h"

#ifndef _WIN32

#include "support/temporaries.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

void platform_defer_signals(bool is_on) {
    static _Thread_local sigset_t before;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, is_on ? &all : &before, is_on ? &before : NULL);
}

static void clean_up_and_end(int signal_number) {
    remove_all_temporaries();
    /* Dying of the signal, not exiting, tells a calling shell or make to stop as well. */
    signal(signal_number, SIG_DFL);
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, signal_number);
    pthread_sigmask(SIG_UNBLOCK, &own, NULL);
    raise(signal_number);
    _exit(128 + signal_number); /* a container's first process is immune to its own signals */
}

void platform_start(void) {
    static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < sizeof ending_signals / sizeof *ending_signals; i++) {
        struct sigaction action;
        /* A signal that the caller ignores, as nohup does, stays ignored. */
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = clean_up_and_end;
            sigfillset(&action.sa_mask);
            sigaction(ending_signals[i], &action, NULL);
        }
    }
    /* Passing `ulimit -f` is then a write error like any other. */
    signal(SIGXFSZ, SIG_IGN);
}

double platform_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool platform_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

FILE *platform_open_to_read(const char *path) {
    return fopen(path, "rb");
}

FILE *platform_stream_of(intptr_t descriptor) {
    return fdopen((int)descriptor, "wb");
}

FILE *platform_open_memory_stream(memory_stream *memory) {
    *memory = (memory_stream){0};
    memory->stream = open_memstream(&memory->text, &memory->size);
    return memory->stream;
}

void platform_close_memory_stream(memory_stream *memory) {
    if (memory->stream) {
        fclose(memory->stream);
        memory->stream = NULL;
    }
}

#endif
