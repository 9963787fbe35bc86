/* Cuts rows into bands of about a millisecond's work, and checks for cancelling between them. */
#include "write/images/bands.h"

#include "base/jobs.h"
#include "base/memory.h"

#define COST_OF_A_BAND ((uint64_t)1 << 17)

typedef struct band_list {
    pl_band_fn *run;
    void *context;
    uint32_t row_count, rows_per_band;
} band_list;

static bool run_band(void *context, size_t index, uint32_t worker) {
    (void)worker;
    const band_list *list = context;
    uint32_t first = (uint32_t)index * list->rows_per_band;
    uint32_t count = PL_MIN(list->rows_per_band, list->row_count - first);
    return list->run(list->context, (pl_band){first, first + count});
}

bool pl_run_bands(const pl_image_task *task, uint32_t row_count, uint64_t row_cost, pl_band_fn *run,
                  void *context) {
    pl_load *load = task->load;
    band_list list = {run, context, row_count, (uint32_t)PL_MAX(COST_OF_A_BAND / row_cost, 1)};
    size_t count = (row_count - 1) / list.rows_per_band + 1;
    if (task->has_threads) {
        return pl_run_tasks(load, pl_worker_count(load, count, 1), count, run_band, &list);
    }
    for (size_t i = 0; i < count && (i == 0 || pl_progress(load, 0, 1)); i++) {
        run_band(&list, i, 0);
    }
    return !pl_failed(load);
}

bool pl_fill_picture(const pl_image_task *task, pl_picture *picture, uint64_t row_cost,
                     pl_band_fn *run, void *context) {
    picture->rgba = pl_allocate(task->load, picture->height, 4 * (size_t)picture->width);
    if (picture->rgba && !pl_run_bands(task, picture->height, row_cost, run, context)) {
        picture->rgba = NULL;
    }
    return picture->rgba != NULL;
}

void pl_begin_longest_step(const pl_image_task *task) {
    if (task->has_threads) {
        pl_begin_stage(task->load, task->load->stage_start, task->progress_end);
    }
}
