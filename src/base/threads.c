#include "base/threads.h"

uint32_t pl_processor_count(void) {
    uint32_t count = pl_processors_present();
#ifdef __linux__
    uint32_t quota = count > 1 ? pl_cpu_quota("") : 0;
    count = quota > 0 && quota < count ? quota : count;
#endif
    return count;
}

void pl_run_on_threads(size_t stack_size, plinth_job_fn *job, void *context, uint32_t count) {
    pl_thread threads[PL_MAX_THREADS];
    bool is_started[PL_MAX_THREADS];
    for (uint32_t i = 0; i < count; i++) {
        threads[i] = (pl_thread){.job = job, .context = context, .index = i};
        is_started[i] = i > 0 && pl_thread_start(&threads[i], stack_size);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (is_started[i]) {
            pl_thread_join(&threads[i]);
        } else {
            job(context, i);
        }
    }
}
