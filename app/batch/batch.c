/* Outputs stay temporary until every model has loaded. Only then is it known that none of them
 * replaces another model's texture, and no model can find a file that the batch itself has made. */
#include "batch/batch.h"

#include "base/threads.h"
#include "batch/depfile.h"
#include "model.h"
#include "support/output.h"
#include "support/report.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* As much as the first thread has, since graphics drivers run on these too. */
#define WORKER_STACK_SIZE ((size_t)8 << 20)

/* What is left of a job once its scene is freed. */
typedef struct outcome {
    exit_status status;
    bool is_finished;
    output_file output, companion;
    char **inputs; /* ends with NULL */
    bool is_piped;
    memory_stream diagnostics;
} outcome;

typedef struct batch {
    const settings *chosen;
    const batch_product *product;
    targets outputs;
    outcome *outcomes;
    size_t count;
    uint32_t threads_per_job;
    plinth_folder_cache *folders; /* so that each is listed once, however many models it holds */
    atomic_size_t next_job;
    atomic_bool is_refused; /* an output would overwrite an input */

    pl_lock lock; /* over stderr, `is_finished` and what follows */
    size_t finished_count, printed_count;
    progress_bar bar;
} batch;

/* ---- One model ----------------------------------------------------------------------------- */

static bool spares_inputs(batch *self, const plinth_scene *scene) {
    for (size_t i = 0; i < scene->file_count + scene->named_file_count; i++) {
        const char *file =
            i < scene->file_count ? scene->files[i] : scene->named_files[i - scene->file_count];
        if (targets_overwrite(&self->outputs, file, "a texture or other input")) {
            self->is_refused = true;
            return false;
        }
    }
    return true;
}

static bool copy_inputs(outcome *result, const plinth_scene *scene) {
    result->inputs = (char **)calloc(scene->file_count + 1, sizeof *result->inputs);
    bool copied = result->inputs != NULL;
    for (size_t i = 0; copied && i < scene->file_count; i++) {
        result->inputs[i] = strdup(scene->files[i]);
        copied = result->inputs[i] != NULL;
    }
    if (!copied) {
        report_error(NULL, "out of memory");
    }
    return copied;
}

static bool close_companion(output_file *companion) {
    if (companion->stream && !ferror(companion->stream) && ftell(companion->stream) == 0) {
        output_discard(companion);
    }
    return !companion->stream || output_close(companion);
}

/* What it leaves unfinished is discarded by the caller. */
static exit_status write_output(batch *self, batch_job *job, outcome *result) {
    if (!spares_inputs(self, job->scene)) {
        return STATUS_USAGE;
    }
    report_first_warnings(job->scene);
    if (!copy_inputs(result, job->scene) || !output_open(&result->output, job->chosen.output)) {
        return STATUS_FAILED;
    }
    if (job->companion_path && !output_open(&result->companion, job->companion_path)) {
        return STATUS_FAILED;
    }
    job->stream = result->output.stream;
    job->companion = result->companion.stream;
    exit_status status = self->product->write(self->product->context, job);
    if (status != STATUS_OK) {
        return status;
    }
    return output_close(&result->output) && close_companion(&result->companion) ? STATUS_OK
                                                                                : STATUS_FAILED;
}

static void run_job(batch *self, size_t index, progress_bar bar) {
    batch_job job = {.chosen = *self->chosen, .bar = bar};
    job.chosen.file = self->chosen->files[index];
    job.chosen.output = self->outputs.paths[index];
    job.companion_path = self->outputs.companions[index];
    job.chosen.load.threads = self->threads_per_job;
    job.chosen.load.folder_cache = self->folders;
    job.chosen.load.list_named_files = self->outputs.replaced_count > 0;
    if (self->product->before_load) {
        self->product->before_load(self->product->context, &job.chosen.load);
    }
    if (read_if_piped(&job.chosen.file, job.chosen.load.memory_limit, &job.chosen.piped)) {
        job.scene = load_model(&job.chosen, &job.bar);
    }
    outcome *result = &self->outcomes[index];
    result->is_piped = job.chosen.piped.bytes != NULL;
    result->status = job.scene ? write_output(self, &job, result) : STATUS_FAILED;
    if (result->status != STATUS_OK) {
        output_discard(&result->output);
        output_discard(&result->companion);
    }
    plinth_scene_free(job.scene);
    free(job.chosen.piped.bytes);
}

/* ---- Several at a time --------------------------------------------------------------------- */

/* A job's diagnostics wait for those of all the jobs before it. */
static void finish_job(batch *self, outcome *result) {
    pl_lock_take(&self->lock);
    result->is_finished = true;
    self->finished_count++;
    while (self->printed_count < self->count && self->outcomes[self->printed_count].is_finished) {
        const memory_stream *said = &self->outcomes[self->printed_count++].diagnostics;
        if (said->size > 0) {
            progress_clear(&self->bar);
            fwrite(said->text, 1, said->size, stderr);
            fflush(stderr);
        }
    }
    progress_show(&self->bar, self->product->activity,
                  (double)self->finished_count / (double)self->count);
    pl_lock_give(&self->lock);
}

static void work(void *context, uint32_t worker) {
    (void)worker;
    batch *self = context;
    while (!self->is_refused) {
        size_t index = self->next_job++;
        if (index >= self->count) {
            return;
        }
        outcome *result = &self->outcomes[index];
        report_into(platform_open_memory_stream(&result->diagnostics));
        run_job(self, index, (progress_bar){.enabled = false});
        report_into(NULL);
        platform_close_memory_stream(&result->diagnostics);
        finish_job(self, result);
    }
}

static void run_jobs(batch *self) {
    uint32_t threads = self->chosen->load.threads;
    if (self->count == 1) {
        self->threads_per_job = threads;
        run_job(self, 0, self->bar);
        return;
    }
    threads = threads > 0 ? threads : plinth_processor_count();
    uint32_t workers = threads < PL_MAX_THREADS ? threads : PL_MAX_THREADS;
    workers = self->count < workers ? (uint32_t)self->count : workers;
    self->threads_per_job = threads / workers;
    pl_run_on_threads(WORKER_STACK_SIZE, work, self, workers);
    progress_clear(&self->bar);
}

/* ---- Afterwards ---------------------------------------------------------------------------- */

static size_t count_failures(const batch *self) {
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) {
        count += self->outcomes[i].status != STATUS_OK;
    }
    return count;
}

static bool write_depfile(const batch *self) {
    output_file depfile;
    if (!output_open(&depfile, self->chosen->depfile)) {
        return false;
    }
    for (size_t i = 0; i < self->count; i++) {
        const outcome *result = &self->outcomes[i];
        if (result->status == STATUS_OK &&
            !write_dependencies(depfile.stream, self->outputs.paths[i], result->inputs,
                                !result->is_piped)) {
            output_discard(&depfile);
            return false;
        }
    }
    return output_commit(&depfile);
}

static exit_status publish(batch *self) {
    if (self->is_refused) {
        return STATUS_USAGE;
    }
    /* The depfile goes first: without it, a new output would pass for up to date for ever. */
    if (self->chosen->depfile && count_failures(self) < self->count && !write_depfile(self)) {
        return STATUS_FAILED;
    }
    for (outcome *result = self->outcomes; result < self->outcomes + self->count; result++) {
        /* An output names its companion, so that must be there first. */
        if (result->status == STATUS_OK &&
            !(output_commit(&result->companion) && output_commit(&result->output))) {
            result->status = STATUS_FAILED;
        }
    }
    if (self->count == 1) {
        return self->outcomes[0].status;
    }
    size_t failures = count_failures(self);
    if (failures > 0) {
        report_error(NULL, "%zu of %zu files failed", failures, self->count);
    }
    return failures > 0 ? STATUS_FAILED : STATUS_OK;
}

static void free_outcome(outcome *result) {
    output_discard(&result->companion);
    output_discard(&result->output);
    for (char **input = result->inputs; input && *input; input++) {
        free(*input);
    }
    free((void *)result->inputs);
    free(result->diagnostics.text);
}

exit_status run_batch(const settings *chosen, const batch_product *product) {
    batch self = {
        .chosen = chosen, .product = product, .count = chosen->file_count, .bar = progress_start()};
    exit_status status = targets_plan(&self.outputs, chosen, product->maker->name, &product->kind);
    self.outcomes = calloc(self.count, sizeof *self.outcomes);
    self.folders = plinth_folder_cache_create(NULL, NULL, NULL);
    if (!self.outcomes || !self.folders) {
        report_error(NULL, "out of memory");
        status = STATUS_FAILED;
    } else if (status == STATUS_OK) {
        run_jobs(&self);
        status = publish(&self);
    }
    for (size_t i = 0; self.outcomes && i < self.count; i++) {
        free_outcome(&self.outcomes[i]);
    }
    free(self.outcomes);
    plinth_folder_cache_free(self.folders);
    targets_free(&self.outputs);
    return status;
}
