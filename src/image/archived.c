/* Moves members' bytes into the scene. */
#include "image/archived.h"

#include "base/jobs.h"
#include "files/archive/archive.h"

static bool embed(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const pl_image_batch *batch = context;
    pl_load *load = batch->load;
    pl_image_job *job = &batch->jobs[task];
    plinth_image *image = job->decoding.image;
    const pl_member *found = image->file ? pl_find_member(load, image->file) : NULL;
    if (!found || !found->entry.zip) {
        return true;
    }
    pl_file member;
    const char *refusal = pl_zip_open_in_job(load, &found->entry, image->file, &member);
    image->file = NULL;
    if (refusal) {
        image->found = job->is_pending = false;
        pl_refuse_image(&job->decoding, PLINTH_ERROR_DATA, "%s", refusal);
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
    return !load->archive ||
           pl_run_tasks(load, pl_worker_count(load, batch->count, 1), batch->count, embed, batch);
}
