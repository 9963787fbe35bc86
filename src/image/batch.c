#include "image/batch.h"

#include "base/diagnostics.h"
#include "base/memory.h"
#include "files/inputs.h"
#include "image/archived.h"
#include "image/blocks/codecs.h"
#include "image/blocks/survey.h"

#include <stdlib.h>

#define SHARE_OF_PROGRESS 0.8F
#define LEAST_SHARED_SIZE ((uint64_t)32 << 10)

bool pl_begin_image_batch(pl_image_batch *batch, pl_load *load, plinth_image *const *images,
                          size_t count) {
    *batch = (pl_image_batch){.load = load, .count = count};
    batch->jobs = pl_scratch_record(load, count, sizeof *batch->jobs);
    batch->queue = pl_scratch_record(load, count, sizeof(void *));
    for (size_t i = 0; batch->jobs && i < count; i++) {
        batch->jobs[i].decoding = (pl_decoding){.load = load, .image = images[i]};
        batch->jobs[i].use = PL_USED_AS_DATA;
        batch->jobs[i].is_pending = images[i]->found;
    }
    return batch->jobs && batch->queue;
}

static bool open_image(pl_image_batch *batch, pl_decoding *decoding, pl_file *file) {
    const plinth_image *image = decoding->image;
    if (image->embedded) {
        *file = pl_file_in_memory(image->path, image->embedded, image->embedded_size);
        return true;
    }
    pl_lock_take(&batch->files_lock);
    const char *refusal = pl_file_open(batch->load, image->file, file);
    pl_lock_give(&batch->files_lock);
    return !refusal || pl_refuse_image(decoding, PLINTH_ERROR_FILE, "%s", refusal);
}

static void close_image(pl_image_batch *batch, pl_file *file) {
    pl_lock_take(&batch->files_lock);
    pl_file_close(batch->load, file);
    pl_lock_give(&batch->files_lock);
}

static int compare_sizes(const void *a, const void *b) {
    uint64_t first = (*(pl_image_job *const *)a)->file_size;
    uint64_t second = (*(pl_image_job *const *)b)->file_size;
    return (first < second) - (first > second);
}

static bool is_ktx2(pl_load *load, const pl_file *file) {
    char start[12];
    return file->size >= sizeof start && pl_file_read(load, file, 0, start, sizeof start) &&
           pl_ktx2_codec.recognizes((pl_span){start, sizeof start});
}

/* Largest first, so that no thread starts a long image when the others are nearly done. */
static size_t fill_queue(pl_image_batch *batch) {
    size_t count = 0;
    for (pl_image_job *job = batch->jobs; job < batch->jobs + batch->count; job++) {
        pl_file file;
        if (job->is_pending && open_image(batch, &job->decoding, &file)) {
            job->file_size = file.size;
            close_image(batch, &file);
            batch->queue[count++] = job;
            if (job->decoding.image->file) {
                pl_note_input(batch->load, job->decoding.image->file, job->file_size);
            }
        }
        job->is_pending = false;
    }
    qsort((void *)batch->queue, count, sizeof(void *), compare_sizes);
    return count;
}

static bool run_job(void *context, size_t task) {
    pl_image_batch *batch = context;
    pl_image_job *job = batch->queue[task];
    plinth_image *image = job->decoding.image;
    pl_file file;
    if (!open_image(batch, &job->decoding, &file)) {
        return true;
    }
    image->file_stamp = pl_file_stamp(&file);
    bool is_read = pl_read_image(&job->decoding, &file, job->use);
    close_image(batch, &file);
    if (is_read && job->is_opacity_map && image->levels) {
        job->brightness_coverage = pl_survey_brightness(&job->decoding);
    }
    return !pl_failed(batch->load);
}

/* Images are read side by side, one to a thread. A Basis image can use them all, and so waits until
 * they are free if it would take longer than the rest together. */
static bool should_largest_wait(pl_image_batch *batch, size_t count) {
    if (count == 0 || batch->load->options.images >= PLINTH_IMAGES_HEADERS) {
        return false;
    }
    pl_image_job *largest = batch->queue[0];
    uint64_t rest = LEAST_SHARED_SIZE;
    for (size_t i = 1; i < count; i++) {
        rest += batch->queue[i]->file_size;
    }
    pl_file file;
    if (largest->file_size > rest && open_image(batch, &largest->decoding, &file)) {
        largest->decoding.has_threads = is_ktx2(batch->load, &file);
        close_image(batch, &file);
    }
    return largest->decoding.has_threads;
}

static bool run_job_after_largest(void *context, size_t task) {
    return run_job(context, task + 1);
}

static const char *warning_code(plinth_status status) {
    switch (status) {
    case PLINTH_ERROR_FILE: return "missing-texture";
    case PLINTH_ERROR_FORMAT: return "unsupported-texture";
    case PLINTH_ERROR_LIMIT:
    case PLINTH_ERROR_OUT_OF_MEMORY: return "oversized-texture";
    default: return "damaged-texture";
    }
}

static bool warn_of_faults(const pl_image_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        const pl_decoding *decoding = &batch->jobs[i].decoding;
        if (decoding->status != PLINTH_OK &&
            !pl_warn(batch->load, warning_code(decoding->status), pl_whole_model(batch->load),
                     "'%.*s' %s: %s", PL_SPAN_ARGS(pl_span_of(decoding->image->path)),
                     decoding->image->damaged ? "shows only in part" : "can't be decoded",
                     decoding->fault)) {
            return false;
        }
        if (decoding->is_clipped &&
            !pl_warn(batch->load, "clipped-texture", pl_whole_model(batch->load),
                     "'%.160s' has values outside 0 to 1, which are clipped as it becomes 8-bit",
                     decoding->image->path)) {
            return false;
        }
    }
    return true;
}

/* Artists often ship a PNG beside the Photoshop file that the model names. */
static bool swap_if_unreadable(pl_image_job *job, pl_finder *finder) {
    pl_decoding *decoding = &job->decoding;
    plinth_image *image = decoding->image;
    pl_load *load = decoding->load;
    if (image->damaged ||
        (decoding->status != PLINTH_ERROR_FORMAT && decoding->status != PLINTH_ERROR_DATA)) {
        return true;
    }
    pl_wanted wanted = {.name = pl_span_of(image->file ? image->file : image->path),
                        .is_image = true,
                        .is_unreadable = true};
    const pl_found *found = pl_find_file(load, finder, wanted);
    if (!found || !found->file) {
        return found != NULL;
    }
    if (!pl_warn(load, "other-extension", pl_whole_model(load),
                 "'%.160s' can't be read, so '%.160s' is used", image->path, found->path)) {
        return false;
    }
    *image = (plinth_image){.index = image->index};
    *decoding = (pl_decoding){.load = load,
                              .image = image,
                              .may_hold_normals = decoding->may_hold_normals,
                              .is_bump_map = decoding->is_bump_map,
                              .is_normal_map = decoding->is_normal_map};
    job->is_pending = true;
    return pl_name_image(load, image, pl_span_of(found->path), found->file);
}

static bool run_late_job(void *context, size_t task, uint32_t worker) {
    (void)worker;
    return run_job(context, task);
}

static bool read_stand_ins(pl_image_batch *batch, pl_finder *finder) {
    for (size_t i = 0; i < batch->count; i++) {
        if (!swap_if_unreadable(&batch->jobs[i], finder)) {
            return false;
        }
    }
    size_t count = pl_embed_archived_images(batch) ? fill_queue(batch) : 0;
    return count == 0 || pl_run_tasks(batch->load, pl_worker_count(batch->load, count, 1), count,
                                      run_late_job, batch);
}

static bool are_skipped(const pl_image_batch *batch) {
    return batch->load->options.images == PLINTH_IMAGES_SKIP;
}

bool pl_start_images(pl_image_batch *batch) {
    if (!pl_embed_archived_images(batch)) {
        return false;
    }
    size_t count = are_skipped(batch) ? 0 : fill_queue(batch);
    batch->largest_waits = should_largest_wait(batch, count);
    if (pl_failed(batch->load)) {
        return false;
    }
    batch->tasks.count = count - batch->largest_waits;
    batch->tasks.run = batch->largest_waits ? run_job_after_largest : run_job;
    batch->tasks.context = batch;
    batch->tasks.share = SHARE_OF_PROGRESS;
    pl_start_side_tasks(batch->load, &batch->tasks);
    return !pl_failed(batch->load);
}

bool pl_finish_images(pl_image_batch *batch, pl_finder *finder) {
    return pl_finish_side_tasks(batch->load, &batch->tasks) &&
           (!batch->largest_waits || run_job(batch, 0)) &&
           (are_skipped(batch) || read_stand_ins(batch, finder)) && !pl_failed(batch->load) &&
           warn_of_faults(batch);
}
