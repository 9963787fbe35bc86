/* Threads and the processor count on Windows. */
#include "base/system/system.h"

#ifdef PL_SYSTEM_WINDOWS

#include "base/compiler.h"

#include <process.h>
#include <windows.h>

uint32_t pl_processors_present(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    /* A process that spans several groups of processors has no mask. */
    if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) || allowed == 0) {
        return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    }
    return pl_count_bits((uint32_t)allowed) + pl_count_bits((uint32_t)((uint64_t)allowed >> 32));
}

static unsigned __stdcall run_thread(void *argument) {
    pl_thread *thread = argument;
    thread->job(thread->context, thread->index);
    return 0;
}

bool pl_thread_start(pl_thread *thread, size_t stack_size) {
    thread->of_system[0] = _beginthreadex(NULL, (unsigned)stack_size, run_thread, thread,
                                          STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->of_system[0] != 0;
}

void pl_thread_join(pl_thread *thread) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime gives handles as integers */
    HANDLE handle = (HANDLE)(uintptr_t)thread->of_system[0];
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

typedef struct system_event {
    SRWLOCK lock;
    CONDITION_VARIABLE raised;
} system_event;

void pl_event_begin(pl_event *event) {
    system_event *own = (system_event *)event->of_system;
    InitializeSRWLock(&own->lock);
    InitializeConditionVariable(&own->raised);
}

void pl_event_end(pl_event *event) {
    (void)event;
}

void pl_event_raise(pl_event *event) {
    system_event *own = (system_event *)event->of_system;
    AcquireSRWLockExclusive(&own->lock);
    atomic_fetch_add(&event->count, 1);
    ReleaseSRWLockExclusive(&own->lock);
    WakeAllConditionVariable(&own->raised);
}

void pl_event_wait(pl_event *event, uint32_t seen) {
    system_event *own = (system_event *)event->of_system;
    AcquireSRWLockExclusive(&own->lock);
    while (atomic_load(&event->count) == seen) {
        SleepConditionVariableSRW(&own->raised, &own->lock, INFINITE, 0);
    }
    ReleaseSRWLockExclusive(&own->lock);
}

void pl_yield(void) {
    SwitchToThread();
}

void pl_nap(uint32_t microseconds) {
    Sleep(microseconds / 1000 + 1);
}

#endif
