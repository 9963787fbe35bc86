/* Outputs stay temporary until every model has loaded. Only then is it known that none of them
 * replaces another model's texture, and no model can find a file that the batch itself has made. */
#include "batch/batch.h"

#include "base/threads.h"
#include "batch/depfile.h"
#include "model.h"
#include "sequence.h"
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
    output_file *frames; /* one, unless it is a sequence */
    size_t frame_count;
    output_file companion;
    char **inputs, **named_files; /* each ends with NULL */
    bool is_piped;
    memory_stream diagnostics;
} outcome;

typedef struct batch {
    const settings *chosen;
    const batch_product *product;
    targets outputs;
    targets *later_frames; /* for each model: its outputs after the first, known once it loads */
    outcome *outcomes;
    size_t count;
    uint32_t threads_per_job;
    plinth_folder_cache *folders; /* so that each is listed once, however many models it holds */
    atomic_size_t next_job;
    atomic_bool is_refused; /* an output would overwrite an input */

    pl_lock lock; /* over stderr, `is_finished` and what follows */
    size_t printed_count;
    double done; /* in models, with parts for their frames */
    progress_bar bar;
} batch;

/* ---- One model ----------------------------------------------------------------------------- */

static bool overwrites_any(const targets *outputs, char *const *files) {
    for (; outputs->replaced_count > 0 && files && *files; files++) {
        if (targets_overwrite(outputs, *files, "a texture or other input")) {
            return true;
        }
    }
    return false;
}

static bool spares_inputs(batch *self, const targets *outputs, const outcome *result) {
    if (overwrites_any(outputs, result->inputs) || overwrites_any(outputs, result->named_files)) {
        self->is_refused = true;
        return false;
    }
    return true;
}

/* The copy ends with `last`, which may be NULL, and then with NULL. */
static bool copy_paths(char ***copy, const char *const *paths, size_t count, const char *last) {
    *copy = (char **)calloc(count + 2, sizeof **copy);
    bool copied = *copy != NULL;
    for (size_t i = 0; copied && i < count + (last != NULL); i++) {
        (*copy)[i] = strdup(i < count ? paths[i] : last);
        copied = (*copy)[i] != NULL;
    }
    return copied;
}

static void free_paths(char **paths) {
    for (char **path = paths; path && *path; path++) {
        free(*path);
    }
    free((void *)paths);
}

static bool copy_inputs(outcome *result, const batch_job *job) {
    const plinth_scene *scene = job->scene;
    bool copied =
        copy_paths(&result->inputs, scene->files, scene->file_count, job->chosen.environment) &&
        copy_paths(&result->named_files, scene->named_files, scene->named_file_count, NULL);
    if (!copied) {
        report_error(NULL, "out of memory");
    }
    return copied;
}

static exit_status plan_frames(batch *self, batch_job *job, outcome *result) {
    job->frame_count = self->product->count_frames ? self->product->count_frames(job) : 1;
    if (job->frame_count == 0) {
        return STATUS_USAGE;
    }
    result->frames = calloc(job->frame_count, sizeof *result->frames);
    if (!result->frames) {
        report_error(NULL, "out of memory");
        return STATUS_FAILED;
    }
    result->frame_count = job->frame_count;
    if (job->frame_count == 1) {
        return STATUS_OK;
    }
    targets *later = &self->later_frames[job->index];
    exit_status status = targets_plan_frames(later, &self->outputs, self->chosen,
                                             self->chosen->files[job->index], job->frame_count);
    if (status == STATUS_USAGE || (status == STATUS_OK && !spares_inputs(self, later, result))) {
        self->is_refused = true;
        return STATUS_USAGE;
    }
    return status;
}

static bool open_frame(batch *self, batch_job *job) {
    const char *path =
        job->frame == 0 ? job->chosen.output : self->later_frames[job->index].paths[job->frame - 1];
    output_file *output = &self->outcomes[job->index].frames[job->frame];
    bool is_open = output_open(output, path);
    job->stream = output->stream;
    return is_open;
}

/* A lone job has the bar to itself, and otherwise all of them share the batch's. */
static void show_frame_done(batch *self, batch_job *job) {
    pl_lock_take(&self->lock);
    self->done += 1.0 / (double)job->frame_count;
    progress_show(self->count == 1 ? &job->bar : &self->bar, self->product->activity,
                  self->done / (double)self->count);
    pl_lock_give(&self->lock);
}

bool batch_next_frame(batch_job *job) {
    batch *self = job->owner;
    if (fflush(job->stream) != 0 || ferror(job->stream)) {
        progress_clear(&job->bar);
    }
    if (!output_close(&self->outcomes[job->index].frames[job->frame]) || self->is_refused) {
        return false;
    }
    job->frame++;
    if (!open_frame(self, job)) {
        return false;
    }
    show_frame_done(self, job);
    return true;
}

static void discard_outputs(outcome *result) {
    for (size_t i = 0; i < result->frame_count; i++) {
        output_discard(&result->frames[i]);
    }
    output_discard(&result->companion);
}

static bool close_companion(output_file *companion) {
    if (companion->stream && !ferror(companion->stream) && ftell(companion->stream) == 0) {
        output_discard(companion);
    }
    return !companion->stream || output_close(companion);
}

/* What it leaves unfinished is discarded by the caller. */
static exit_status write_output(batch *self, batch_job *job, outcome *result) {
    if (!copy_inputs(result, job)) {
        return STATUS_FAILED;
    }
    if (!spares_inputs(self, &self->outputs, result)) {
        return STATUS_USAGE;
    }
    report_first_warnings(job->scene);
    exit_status status = plan_frames(self, job, result);
    if (status != STATUS_OK) {
        return status;
    }
    if (!open_frame(self, job) ||
        (job->companion_path && !output_open(&result->companion, job->companion_path))) {
        return STATUS_FAILED;
    }
    job->companion = result->companion.stream;
    status = self->product->write(self->product->context, job);
    if (status != STATUS_OK) {
        return status;
    }
    bool is_closed =
        output_close(&result->frames[job->frame]) && close_companion(&result->companion);
    return is_closed ? STATUS_OK : STATUS_FAILED;
}

/* Returns the share of it that has yet to count as done. */
static double run_job(batch *self, size_t index, progress_bar bar) {
    batch_job job = {
        .chosen = *self->chosen, .bar = bar, .frame_count = 1, .owner = self, .index = index};
    job.chosen.file = self->chosen->files[index];
    job.chosen.output = self->outputs.paths[index];
    job.companion_path = self->outputs.companions[index];
    job.chosen.load.threads = self->threads_per_job;
    job.chosen.load.folder_cache = self->folders;
    job.chosen.load.list_named_files =
        self->outputs.replaced_count > 0 || asks_for_sequence(self->chosen);
    if (read_if_piped(&job.chosen.file, job.chosen.load.memory_limit, &job.chosen.piped)) {
        job.scene = load_model(&job.chosen, &job.bar);
    }
    outcome *result = &self->outcomes[index];
    result->is_piped = job.chosen.piped.bytes != NULL;
    result->status = job.scene ? write_output(self, &job, result) : STATUS_FAILED;
    if (result->status != STATUS_OK) {
        discard_outputs(result);
    }
    plinth_scene_free(job.scene);
    free(job.chosen.piped.bytes);
    return job.frame > 0 ? 1 - (double)job.frame / (double)job.frame_count : 1;
}

/* ---- Several at a time --------------------------------------------------------------------- */

/* A job's diagnostics wait for those of all the jobs before it. */
static void finish_job(batch *self, outcome *result, double share) {
    pl_lock_take(&self->lock);
    result->is_finished = true;
    self->done += share;
    while (self->printed_count < self->count && self->outcomes[self->printed_count].is_finished) {
        const memory_stream *said = &self->outcomes[self->printed_count++].diagnostics;
        if (said->size > 0) {
            progress_clear(&self->bar);
            fwrite(said->text, 1, said->size, stderr);
            fflush(stderr);
        }
    }
    progress_show(&self->bar, self->product->activity, self->done / (double)self->count);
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
        double share = run_job(self, index, (progress_bar){.enabled = false});
        report_into(NULL);
        platform_close_memory_stream(&result->diagnostics);
        finish_job(self, result, share);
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
        for (size_t j = 0; result->status == STATUS_OK && j < result->frame_count; j++) {
            if (!write_dependencies(depfile.stream, result->frames[j].path, result->inputs,
                                    !result->is_piped)) {
                output_discard(&depfile);
                return false;
            }
        }
    }
    return output_commit(&depfile);
}

/* A job has held its later frames against its own inputs, but not against those of the others. */
static exit_status check_later_frames(batch *self) {
    if (!targets_include(&self->outputs, self->later_frames, self->count)) {
        return STATUS_FAILED;
    }
    exit_status status = targets_spare_arguments(&self->outputs, self->chosen);
    for (size_t i = 0; i < self->count && status == STATUS_OK; i++) {
        status = spares_inputs(self, &self->outputs, &self->outcomes[i]) ? STATUS_OK : STATUS_USAGE;
    }
    return status;
}

static bool commit_outputs(outcome *result) {
    /* An output names its companion, so that must be there first. */
    bool is_committed = output_commit(&result->companion);
    for (size_t i = 0; is_committed && i < result->frame_count; i++) {
        is_committed = output_commit(&result->frames[i]);
    }
    return is_committed;
}

static exit_status publish(batch *self) {
    if (self->is_refused) {
        return STATUS_USAGE;
    }
    exit_status status = asks_for_sequence(self->chosen) ? check_later_frames(self) : STATUS_OK;
    if (status != STATUS_OK) {
        return status;
    }
    /* The depfile goes first: without it, a new output would pass for up to date for ever. */
    if (self->chosen->depfile && count_failures(self) < self->count && !write_depfile(self)) {
        return STATUS_FAILED;
    }
    for (outcome *result = self->outcomes; result < self->outcomes + self->count; result++) {
        if (result->status == STATUS_OK && !commit_outputs(result)) {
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
    discard_outputs(result);
    free(result->frames);
    free_paths(result->inputs);
    free_paths(result->named_files);
    free(result->diagnostics.text);
}

/* Bad usage comes to light before the product sets up, and a failure of that leaves no folder. */
static exit_status prepare(batch *self, settings *chosen) {
    const batch_product *product = self->product;
    exit_status status = targets_plan(&self->outputs, chosen, product->maker->name, &product->kind);
    if (status == STATUS_OK && product->prepare) {
        status = product->prepare(product->context, chosen);
    }
    return status == STATUS_OK ? targets_make_folder(&self->outputs, chosen) : status;
}

exit_status run_batch(const settings *given, const batch_product *product) {
    settings chosen = *given;
    batch self = {
        .chosen = &chosen, .product = product, .count = chosen.file_count, .bar = progress_start()};
    exit_status status = prepare(&self, &chosen);
    self.outcomes = calloc(self.count, sizeof *self.outcomes);
    self.later_frames = calloc(self.count, sizeof *self.later_frames);
    self.folders = plinth_folder_cache_create(NULL, NULL, NULL);
    if (!self.outcomes || !self.later_frames || !self.folders) {
        report_error(NULL, "out of memory");
        status = STATUS_FAILED;
    } else if (status == STATUS_OK) {
        run_jobs(&self);
        status = publish(&self);
    }
    for (size_t i = 0; self.outcomes && self.later_frames && i < self.count; i++) {
        free_outcome(&self.outcomes[i]);
        targets_free(&self.later_frames[i]);
    }
    free(self.outcomes);
    free(self.later_frames);
    plinth_folder_cache_free(self.folders);
    targets_free(&self.outputs);
    return status;
}
