/* Threads and the processor count on Windows. */
#include "base/system/system.h"

#ifdef PL_SYSTEM_WINDOWS

#include "base/compiler.h"

#include <process.h>
#include <windows.h>

uint32_t pl_processor_count(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    /* A process that spans several groups of processors has no mask. */
    if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) || allowed == 0) {
        return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    }
    return pl_count_bits((uint32_t)allowed) + pl_count_bits((uint32_t)((uint64_t)allowed >> 32));
}

typedef struct job_thread {
    plinth_job_fn *job;
    void *context;
    uint32_t index;
    HANDLE handle; /* NULL if the job is left to the caller's thread */
} job_thread;

static unsigned __stdcall run_job_thread(void *argument) {
    job_thread *self = argument;
    self->job(self->context, self->index);
    return 0;
}

static HANDLE start_job_thread(job_thread *self, size_t stack_size) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C runtime gives handles as integers */
    return (HANDLE)_beginthreadex(NULL, (unsigned)stack_size, run_job_thread, self,
                                  STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
}

void pl_run_on_threads(size_t stack_size, plinth_job_fn *job, void *context, uint32_t count) {
    job_thread threads[PL_MAX_THREADS];
    for (uint32_t i = 0; i < count; i++) {
        threads[i] = (job_thread){.job = job, .context = context, .index = i};
        threads[i].handle = i > 0 ? start_job_thread(&threads[i], stack_size) : NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (threads[i].handle) {
            WaitForSingleObject(threads[i].handle, INFINITE);
            CloseHandle(threads[i].handle);
        } else {
            job(context, i);
        }
    }
}

void pl_yield(void) {
    SwitchToThread();
}

void pl_nap(uint32_t microseconds) {
    Sleep(microseconds / 1000 + 1);
}

#endif
