#include "support/platform.h"

#ifdef _WIN32

#include <process.h>
#include <stdlib.h>
#include <windows.h>

struct platform_lock {
    SRWLOCK held;
};

typedef struct task {
    void (*work)(void *context);
    void *context;
} task;

static unsigned __stdcall run_task(void *argument) {
    const task *shared = argument;
    shared->work(shared->context);
    return 0;
}

void platform_run_workers(uint32_t count, void (*work)(void *context), void *context) {
    task shared = {work, context};
    HANDLE threads[MAX_WORKERS];
    DWORD started = 0;
    for (uint32_t i = 1; i < count; i++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime gives handles as integers */
        threads[started] = (HANDLE)_beginthreadex(NULL, 0, run_task, &shared, 0, NULL);
        started += threads[started] != NULL;
    }
    work(context);
    for (DWORD i = 0; i < started; i++) {
        WaitForSingleObject(threads[i], INFINITE);
        CloseHandle(threads[i]);
    }
}

platform_lock *platform_lock_create(void) {
    platform_lock *lock = malloc(sizeof *lock);
    if (lock) {
        InitializeSRWLock(&lock->held);
    }
    return lock;
}

void platform_lock_take(platform_lock *lock) {
    AcquireSRWLockExclusive(&lock->held);
}

void platform_lock_give(platform_lock *lock) {
    ReleaseSRWLockExclusive(&lock->held);
}

void platform_lock_free(platform_lock *lock) {
    free(lock);
}

#endif
