/* Turns each model of the command line into an output file or a sequence of them, several at a
 * time. */
#ifndef APP_BATCH_BATCH_H
#define APP_BATCH_BATCH_H

#include "batch/targets.h"
#include "support/progress.h"

#include <stdio.h>

/* One model, loaded, and where its output goes. */
typedef struct batch_job {
    settings chosen;           /* as for a run on this file alone */
    const plinth_scene *scene; /* the batch frees it */
    FILE *stream;
    FILE *companion; /* if the product has one; it is kept only if something is written to it */
    const char *companion_path;
    progress_bar bar;
    size_t frame, frame_count; /* `stream` is this frame's; there is one unless it is a sequence */
    struct batch *owner;
    size_t index; /* among the batch's models */
} batch_job;

/* What a command makes of a model. */
typedef struct batch_product {
    const command *maker;
    output_kind kind;
    const char *activity; /* for the progress bar */
    /* These report their own failures, and all but `write` may be NULL. The first runs once, before
     * anything is loaded or written, and the others on several threads at once. */
    exit_status (*prepare)(void *context, settings *chosen);
    size_t (*count_frames)(const batch_job *job); /* 0 for bad usage */
    exit_status (*write)(void *context, batch_job *job);
    void *context;
} batch_product;

exit_status run_batch(const settings *given, const batch_product *product);

/* For `write`, between two frames: ends job->stream and opens the next. Reports a failure. */
bool batch_next_frame(batch_job *job);

#endif
