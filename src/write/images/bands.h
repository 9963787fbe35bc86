/* Runs a step over an image's rows: on all threads if the image has them to itself, and otherwise
 * on the one that it was given. Bands depend only on the image, so the result is the same. */
#ifndef PL_WRITE_IMAGES_BANDS_H
#define PL_WRITE_IMAGES_BANDS_H

#include "base/load.h"
#include "write/images/picture.h"

/* The making of one image. */
typedef struct pl_image_task {
    pl_load *load;
    pl_lock *files_lock; /* threads that open files take turns by it */
    bool has_threads;    /* no other task is running, so it may start some */
    float progress_end;  /* with threads: how far the write is once this image is made */
} pl_image_task;

typedef struct pl_band {
    uint32_t first, end;
} pl_band;

/* One that returns false must have failed the write. */
typedef bool pl_band_fn(void *context, pl_band rows);

/* `row_cost` is about how many pixels could be filtered in the time that a row takes. */
bool pl_run_bands(const pl_image_task *task, uint32_t row_count, uint64_t row_cost, pl_band_fn *run,
                  void *context);

/* Gives a picture of known size a new block of pixels, and runs the bands that fill them. */
bool pl_fill_picture(const pl_image_task *task, pl_picture *picture, uint64_t row_cost,
                     pl_band_fn *run, void *context);

/* Says that the next step takes most of the image's time, so that it alone moves the progress. */
void pl_begin_longest_step(const pl_image_task *task);

#endif
