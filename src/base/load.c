#include "base/load.h"

#include "base/crew.h"
#include "base/diagnostics.h"
#include "base/memory.h"

#define DEFAULT_CREASE_ANGLE 60.0F

void pl_load_begin(pl_load *load, const plinth_options *options, const char *path) {
    *load = (pl_load){.options = *options, .path = path, .cpu = pl_pick_cpu(options->simd)};
    if (options->crease_angle == 0) {
        load->options.crease_angle = DEFAULT_CREASE_ANGLE;
    }
}

void pl_load_end(pl_load *load) {
    pl_dismiss_crew(load);
    pl_release_all(load);
    pl_pool_free(&load->result, load->options.release, load->options.allocator_user);
}

void pl_end_with_error(pl_load *load, plinth_error *error) {
    if (error) {
        *error = load->error;
    }
    pl_load_end(load);
}

/* Reading a container's quota takes a tenth of a small load. It is an average over a tenth of a
 * second, so two threads can't overstep it in such a load. */
static uint32_t count_processors(pl_load *load) {
    const uint64_t small_input = (uint64_t)4 << 20;
    uint32_t present = pl_processors_present();
    return present <= 2 && atomic_load(&load->input_size) < small_input ? present
                                                                        : pl_processor_count();
}

uint32_t pl_thread_count(pl_load *load) {
    uint32_t count = atomic_load(&load->thread_count);
    if (count == 0) {
        count = load->options.threads ? load->options.threads : count_processors(load);
        count = PL_MIN(count, PL_MAX_THREADS);
        atomic_store(&load->thread_count, count);
    }
    return count;
}

void pl_begin_stage(pl_load *load, float start, float end) {
    pl_lock_take(&load->progress_lock);
    load->stage_start = start;
    load->stage_end = end;
    pl_lock_give(&load->progress_lock);
}

/* The caller holds the progress lock. */
static void report_progress(pl_load *load) {
    float left = (1 - load->progress) * (1 - load->side_share) +
                 (1 - load->side_start) * PL_MAX(load->side_share - load->side_done, 0);
    load->reported = PL_MAX(load->reported, left < 1e-4F ? 1 : 1 - left);
    if (load->options.progress && !pl_failed(load) &&
        !load->options.progress(load->options.progress_user, load->reported)) {
        pl_fail(load, PLINTH_ERROR_CANCELLED, pl_whole_model(load), "the load was cancelled");
    }
}

bool pl_progress(pl_load *load, size_t done, size_t total) {
    /* A thread that finds another one reporting has nothing new to add. */
    if (load->options.progress && pl_lock_try(&load->progress_lock)) {
        float part = done < total ? (float)done / (float)total : 1;
        float fraction = load->stage_start + part * (load->stage_end - load->stage_start);
        load->progress = PL_MAX(load->progress, fraction);
        report_progress(load);
        pl_lock_give(&load->progress_lock);
    }
    return !pl_failed(load);
}

void pl_begin_side(pl_load *load, float share) {
    load->side_start = load->progress;
    load->side_share = share;
}

bool pl_advance_side(pl_load *load, float amount) {
    pl_lock_take(&load->progress_lock);
    load->side_done += amount;
    report_progress(load);
    pl_lock_give(&load->progress_lock);
    return !pl_failed(load);
}
