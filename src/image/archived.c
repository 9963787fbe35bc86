/* Moves members' bytes into the scene. */
#include "image/archived.h"

#include "base/jobs.h"
#include "base/limits.h"
#include "files/archive/archive.h"

static const pl_zip_entry *entry_of(const pl_load *load, const plinth_image *image) {
    const pl_member *member = image->file ? pl_find_member(load, image->file) : NULL;
    return member && member->entry.zip ? &member->entry : NULL;
}

static void leave_out(pl_image_job *job, plinth_status status, const char *why) {
    job->decoding.image->file = NULL;
    job->decoding.image->found = job->is_pending = false;
    pl_refuse_image(&job->decoding, status, "%s", why);
}

/* A flat map in a plain format deflates a thousand times over, and the model can do without it.
 * This is settled in order, so that threads have no say. */
static void leave_out_oversized(const pl_image_batch *batch) {
    uint64_t room = pl_inflate_room(batch->load);
    for (pl_image_job *job = batch->jobs; job < batch->jobs + batch->count; job++) {
        const pl_zip_entry *entry = entry_of(batch->load, job->decoding.image);
        if (entry && entry->size > room) {
            leave_out(
                job, PLINTH_ERROR_LIMIT,
                "it inflates to more than the limit allows; raise inflate_limit (--inflate-limit)");
        } else if (entry) {
            room -= entry->size;
        }
    }
}

static bool embed(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const pl_image_batch *batch = context;
    pl_load *load = batch->load;
    pl_image_job *job = &batch->jobs[task];
    plinth_image *image = job->decoding.image;
    const pl_zip_entry *entry = entry_of(load, image);
    if (!entry) {
        return true;
    }
    pl_file member;
    const char *refusal = pl_zip_open_in_job(load, entry, image->file, &member);
    image->file = NULL;
    if (refusal) {
        leave_out(job, PLINTH_ERROR_DATA, refusal);
        return !pl_failed(load);
    }
    size_t size = (size_t)member.size;
    void *block = member.block ? member.block : pl_allocate(load, size, 1);
    if (block && !member.block) {
        memcpy(block, member.bytes, size);
    }
    image->embedded = block ? pl_keep(load, block, size) : NULL;
    image->embedded_size = size;
    return image->embedded != NULL;
}

bool pl_embed_archived_images(pl_image_batch *batch) {
    pl_load *load = batch->load;
    if (!load->archive) {
        return true;
    }
    leave_out_oversized(batch);
    return pl_run_tasks(load, pl_worker_count(load, batch->count, 1), batch->count, embed, batch);
}
