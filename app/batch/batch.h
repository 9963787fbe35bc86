/* Turns each model of the command line into an output file, several at a time. */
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
} batch_job;

/* What a command makes of a model. */
typedef struct batch_product {
    const command *maker;
    output_kind kind;
    const char *activity; /* for the progress bar */
    /* These run on several threads at once, and report their own failures. The first may be NULL.
     */
    void (*before_load)(void *context, plinth_options *options);
    exit_status (*write)(void *context, batch_job *job);
    void *context;
} batch_product;

exit_status run_batch(const settings *chosen, const batch_product *product);

#endif
