/* Threads and the processor count on POSIX systems. */
#include "base/system/system.h"

#ifdef PL_SYSTEM_POSIX

#include <pthread.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

uint32_t pl_processors_present(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (uint32_t)CPU_COUNT(&allowed);
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

#if defined(__linux__) && defined(__GLIBC__)
#define CAN_PLACE_THREADS
#endif

typedef struct system_thread {
    pthread_t id;
#ifdef CAN_PLACE_THREADS
    bool is_placed;
    cpu_set_t allowed;
#endif
} system_thread;

typedef struct system_event {
    pthread_mutex_t lock;
    pthread_cond_t raised;
} system_event;

_Static_assert(sizeof(system_thread) <= sizeof((pl_thread){0}.of_system), "a thread has room");
_Static_assert(sizeof(system_event) <= sizeof((pl_event){0}.of_system), "an event has room");

/* Linux often queues a new thread behind its busy parent, for milliseconds, while a processor is
 * idle. So it starts on any other, and is then free to move. */
static void place_elsewhere(system_thread *own, pthread_attr_t *attributes) {
#ifdef CAN_PLACE_THREADS
    int here = sched_getcpu();
    own->is_placed = here >= 0 && sched_getaffinity(0, sizeof own->allowed, &own->allowed) == 0 &&
                     CPU_COUNT(&own->allowed) > 1;
    if (own->is_placed) {
        cpu_set_t others = own->allowed;
        CPU_CLR((size_t)here, &others);
        pthread_attr_setaffinity_np(attributes, sizeof others, &others);
    }
#else
    (void)own, (void)attributes;
#endif
}

static void *run_thread(void *argument) {
    pl_thread *thread = argument;
#ifdef CAN_PLACE_THREADS
    const system_thread *own = (system_thread *)thread->of_system;
    if (own->is_placed) {
        sched_setaffinity(0, sizeof own->allowed, &own->allowed);
    }
#endif
    thread->job(thread->context, thread->index);
    return NULL;
}

static bool try_to_start(pl_thread *thread, size_t stack_size, bool is_placed) {
    system_thread *own = (system_thread *)thread->of_system;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    pthread_attr_setstacksize(&attributes, stack_size);
    *own = (system_thread){0};
    if (is_placed) {
        place_elsewhere(own, &attributes);
    }
    bool started = pthread_create(&own->id, &attributes, run_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* A sandbox may forbid placing it. */
bool pl_thread_start(pl_thread *thread, size_t stack_size) {
    return try_to_start(thread, stack_size, true) || try_to_start(thread, stack_size, false);
}

void pl_thread_join(pl_thread *thread) {
    pthread_join(((system_thread *)thread->of_system)->id, NULL);
}

void pl_event_begin(pl_event *event) {
    system_event *own = (system_event *)event->of_system;
    pthread_mutex_init(&own->lock, NULL);
    pthread_cond_init(&own->raised, NULL);
}

void pl_event_end(pl_event *event) {
    system_event *own = (system_event *)event->of_system;
    pthread_cond_destroy(&own->raised);
    pthread_mutex_destroy(&own->lock);
}

void pl_event_raise(pl_event *event) {
    system_event *own = (system_event *)event->of_system;
    pthread_mutex_lock(&own->lock);
    atomic_fetch_add(&event->count, 1);
    pthread_mutex_unlock(&own->lock);
    pthread_cond_broadcast(&own->raised);
}

void pl_event_wait(pl_event *event, uint32_t seen) {
    system_event *own = (system_event *)event->of_system;
    pthread_mutex_lock(&own->lock);
    while (atomic_load(&event->count) == seen) {
        pthread_cond_wait(&own->raised, &own->lock);
    }
    pthread_mutex_unlock(&own->lock);
}

void pl_yield(void) {
    sched_yield();
}

void pl_nap(uint32_t microseconds) {
    nanosleep(&(struct timespec){.tv_nsec = 1000L * (long)microseconds}, NULL);
}

#endif
