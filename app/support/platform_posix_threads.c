#include "support/platform.h"

#ifndef _WIN32

#include <pthread.h>
#include <stdlib.h>

/* As much as the first thread has. macOS would give 512 KB, and musl less. */
#define STACK_SIZE ((size_t)8 << 20)

struct platform_lock {
    pthread_mutex_t mutex;
};

typedef struct task {
    void (*work)(void *context);
    void *context;
} task;

static void *run_task(void *argument) {
    const task *shared = argument;
    shared->work(shared->context);
    return NULL;
}

void platform_run_workers(uint32_t count, void (*work)(void *context), void *context) {
    task shared = {work, context};
    pthread_t threads[MAX_WORKERS];
    uint32_t started = 0;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) == 0) {
        pthread_attr_setstacksize(&attributes, STACK_SIZE);
        while (started + 1 < count &&
               pthread_create(&threads[started], &attributes, run_task, &shared) == 0) {
            started++;
        }
        pthread_attr_destroy(&attributes);
    }
    work(context);
    for (uint32_t i = 0; i < started; i++) {
        pthread_join(threads[i], NULL);
    }
}

platform_lock *platform_lock_create(void) {
    platform_lock *lock = malloc(sizeof *lock);
    if (lock) {
        pthread_mutex_init(&lock->mutex, NULL);
    }
    return lock;
}

void platform_lock_take(platform_lock *lock) {
    pthread_mutex_lock(&lock->mutex);
}

void platform_lock_give(platform_lock *lock) {
    pthread_mutex_unlock(&lock->mutex);
}

void platform_lock_free(platform_lock *lock) {
    if (lock) {
        pthread_mutex_destroy(&lock->mutex);
        free(lock);
    }
}

#endif
