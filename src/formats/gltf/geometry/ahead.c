/* Views and accessors are read when they are first named, so that a fault in one that nothing uses
 * harms nothing. A large scene has tens of thousands, and so all threads first try them with errors
 * turned off. One that fails, or needs more than its JSON, is left as if it had not been tried. */
#include "base/jobs.h"
#include "formats/gltf/geometry/tables.h"

#define ITEMS_PER_TASK 1024
#define ITEMS_PER_WORKER 2048

typedef struct trial {
    pl_gltf gltf; /* a copy whose failures go to a load that has failed already */
    bool is_of_views;
    size_t count;
} trial;

static bool try_items(void *context, size_t task, uint32_t worker) {
    (void)worker;
    trial *job = context;
    pl_gltf_geometry *geometry = job->gltf.geometry;
    size_t end = PL_MIN((task + 1) * ITEMS_PER_TASK, job->count);
    for (size_t i = task * ITEMS_PER_TASK; i < end; i++) {
        if (job->is_of_views && !pl_gltf_view_at(&job->gltf, i)) {
            geometry->views[i] = (pl_gltf_view){0};
        } else if (!job->is_of_views && !pl_gltf_accessor_at(&job->gltf, i)) {
            geometry->accessors[i] = (pl_gltf_accessor){0};
        }
    }
    return true;
}

static bool try_all(pl_load *load, uint32_t workers, trial *job, bool is_of_views, size_t count) {
    job->is_of_views = is_of_views;
    job->count = count;
    job->gltf.geometry->stage = is_of_views ? PL_GLTF_TRYING_VIEWS : PL_GLTF_TRYING_ACCESSORS;
    bool done =
        pl_run_tasks(load, workers, (count + ITEMS_PER_TASK - 1) / ITEMS_PER_TASK, try_items, job);
    job->gltf.geometry->stage = PL_GLTF_READING;
    return done;
}

bool pl_gltf_read_ahead(pl_gltf *gltf, size_t named_accessor) {
    pl_load *load = gltf->load;
    uint32_t workers = pl_worker_count(load, gltf->accessors.count, ITEMS_PER_WORKER);
    if (workers == 1 || gltf->accessors.count < 2 * ITEMS_PER_WORKER) {
        return true;
    }
    pl_load muted = {.options.inflate_limit = UINT64_MAX, .path = load->path, .failed = true};
    trial job = {.gltf = *gltf};
    job.gltf.load = &muted;
    return pl_gltf_accessor_at(gltf, named_accessor) &&
           pl_json_report_to(&muted, &job.gltf.views.array) &&
           pl_json_report_to(&muted, &job.gltf.accessors.array) &&
           try_all(load, workers, &job, true, gltf->views.count) &&
           try_all(load, workers, &job, false, gltf->accessors.count);
}
