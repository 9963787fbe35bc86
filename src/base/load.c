#include "base/load.h"

#include "base/diagnostics.h"
#include "base/memory.h"

#define DEFAULT_CREASE_ANGLE 60.0F

void pl_load_begin(pl_load *load, const plinth_options *options, const char *path) {
    *load = (pl_load){.options = *options, .path = path, .cpu = pl_pick_cpu(options->simd)};
    uint32_t threads = options->threads ? options->threads : pl_processor_count();
    load->options.threads = PL_MIN(threads, PL_MAX_THREADS);
    if (options->crease_angle == 0) {
        load->options.crease_angle = DEFAULT_CREASE_ANGLE;
    }
}

void pl_load_end(pl_load *load) {
    pl_pool_free(&load->scratch, load->options.release, load->options.allocator_user);
    pl_pool_free(&load->result, load->options.release, load->options.allocator_user);
}

void pl_begin_stage(pl_load *load, float start, float end) {
    load->stage_start = start;
    load->stage_end = end;
}

bool pl_progress(pl_load *load, size_t done, size_t total) {
    /* A thread that finds another one reporting has nothing new to add. */
    if (load->options.progress && pl_lock_try(&load->progress_lock)) {
        float part = done < total ? (float)done / (float)total : 1;
        float fraction = load->stage_start + part * (load->stage_end - load->stage_start);
        load->progress_reported = PL_MAX(load->progress_reported, PL_MIN(fraction, 1));
        if (!pl_failed(load) &&
            !load->options.progress(load->options.progress_user, load->progress_reported)) {
            pl_fail(load, PLINTH_ERROR_CANCELLED, pl_whole_model(load), "the load was cancelled");
        }
        pl_lock_give(&load->progress_lock);
    }
    return !pl_failed(load);
}
