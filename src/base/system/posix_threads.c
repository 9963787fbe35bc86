/* Threads and the processor count on POSIX systems. */
#include "base/system/system.h"

#ifdef PL_SYSTEM_POSIX

#include <pthread.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

uint32_t pl_processor_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        uint32_t count = (uint32_t)CPU_COUNT(&allowed);
        uint32_t quota = count > 1 ? pl_cpu_quota("") : 0;
        return quota > 0 && quota < count ? quota : count;
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

typedef struct job_thread {
    pthread_t thread;
    plinth_job_fn *job;
    void *context;
    uint32_t index;
    bool started;
} job_thread;

static void *run_job_thread(void *argument) {
    job_thread *self = argument;
    self->job(self->context, self->index);
    return NULL;
}

static bool start_job_thread(job_thread *self, size_t stack_size) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    pthread_attr_setstacksize(&attributes, stack_size);
    bool started = pthread_create(&self->thread, &attributes, run_job_thread, self) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void pl_run_on_threads(size_t stack_size, plinth_job_fn *job, void *context, uint32_t count) {
    job_thread threads[PL_MAX_THREADS];
    for (uint32_t i = 0; i < count; i++) {
        threads[i] = (job_thread){.job = job, .context = context, .index = i};
        threads[i].started = i > 0 && start_job_thread(&threads[i], stack_size);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (threads[i].started) {
            pthread_join(threads[i].thread, NULL);
        } else {
            job(context, i);
        }
    }
}

void pl_yield(void) {
    sched_yield();
}

void pl_nap(uint32_t microseconds) {
    nanosleep(&(struct timespec){.tv_nsec = 1000L * (long)microseconds}, NULL);
}

#endif
