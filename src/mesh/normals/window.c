/* Divides the positions into windows, each a task, and finds the faces that touch each. */
#include "mesh/normals/window.h"

#include "base/jobs.h"

#define NARROWEST_WINDOW 4096
#define REACHES_PER_WINDOW 8
/* In floats. Spans past this are measured anew in each pass. */
#define CACHE_SIZE ((size_t)1 << 19)

typedef struct smoothing {
    pl_normals_job *job;
    uint32_t width;
    pl_window *windows; /* one for each worker */
} smoothing;

/* A span that reaches into two windows is measured for each, so they are much wider than the mean
 * span. Each window looks at every span, so there are fewer than a span has corners. */
static void choose_windows(smoothing *work) {
    pl_normals_job *job = work->job;
    uint64_t corners = 1;
    uint64_t reach = 0;
    for (const pl_face_span *span = job->spans.items; span < job->spans.items + job->spans.count;
         span++) {
        if (span->group != 0) {
            corners += pl_span_corners(span);
            reach += (uint64_t)pl_span_corners(span) * (span->highest - span->lowest);
        }
    }
    uint64_t width = PL_MAX(REACHES_PER_WINDOW * (reach / corners), NARROWEST_WINDOW);
    uint64_t count = PL_MIN(job->smooth_count / width, corners / job->spans.count);
    count = PL_MAX(count / job->worker_count, 1) * job->worker_count;
    work->width = (uint32_t)((job->smooth_count - 1) / count + 1);
    job->window_count = (job->smooth_count - 1) / work->width + 1;
}

static size_t measures_size(const pl_face_span *span) {
    return 4 * (size_t)span->face_count + 2 * (size_t)pl_span_corners(span);
}

static bool list_spans(pl_window *window) {
    const pl_normals_job *job = window->job;
    size_t cached_size = 0;
    size_t shared_size = 0;
    window->spans.count = 0;
    for (const pl_face_span *span = job->spans.items; span < job->spans.items + job->spans.count;
         span++) {
        if (span->highest >= window->first && span->lowest < window->first + window->count &&
            span->group != 0) {
            size_t size = measures_size(span);
            pl_window_span in = {.span = span, .is_cached = cached_size + size <= CACHE_SIZE};
            cached_size += in.is_cached ? size : 0;
            shared_size = in.is_cached ? shared_size : PL_MAX(shared_size, size);
            if (!PL_APPEND(job->load, &window->spans, in)) {
                return false;
            }
        }
    }
    if (!PL_RESERVE(job->load, &window->measures, cached_size + shared_size + 1)) {
        return false;
    }
    float *next = window->measures.items;
    for (size_t i = 0; i < window->spans.count; i++) {
        pl_window_span *in = &window->spans.items[i];
        in->normals = in->is_cached ? next : window->measures.items + cached_size;
        in->angles = in->normals + 4 * (size_t)in->span->face_count;
        in->slots = (uint32_t *)(in->angles + pl_span_corners(in->span));
        next += in->is_cached ? measures_size(in->span) : 0;
    }
    return true;
}

PL_SPECIALIZED void find_slots(const pl_window *window, const pl_window_span *in) {
    const uint32_t *indices = window->job->position_indices + in->span->first_corner;
    uint32_t *restrict slots = in->slots;
    uint32_t first = window->first;
    uint32_t count = window->count;
    for (size_t i = 0, end = pl_span_corners(in->span); i < end; i++) {
        slots[i] = PL_MIN(indices[i] - first, count + indices[i] % PL_SPARE_SLOTS);
    }
}

PL_FOR_AVX2 static void find_slots_avx2(const pl_window *window, const pl_window_span *in) {
    find_slots(window, in);
}

void pl_find_slots(const pl_window *window, const pl_window_span *in) {
    PL_X86 && window->job->load->cpu != PL_CPU_SCALAR ? find_slots_avx2(window, in)
                                                      : find_slots(window, in);
}

void pl_measure_span(const pl_window *window, const pl_window_span *in) {
    const pl_normals_job *job = window->job;
    pl_faces faces = {job->positions, job->position_indices + in->span->first_corner,
                      in->span->face_count, in->span->face_size};
    pl_measure_faces(job->load->cpu, faces, in->normals, in->angles);
    pl_find_slots(window, in);
}

static bool smooth_window(void *context, size_t task, uint32_t worker) {
    smoothing *work = context;
    pl_normals_job *job = work->job;
    pl_window *window = &work->windows[worker];
    if (!window->job) {
        size_t slot_count = (size_t)work->width + PL_SPARE_SLOTS;
        window->job = job;
        window->sums = pl_allocate(job->load, slot_count, 4 * sizeof(float));
        window->in_doubt = pl_allocate(job->load, slot_count, sizeof *window->in_doubt);
        window->tallies = pl_allocate(job->load, slot_count, sizeof *window->tallies);
    }
    window->first = (uint32_t)task * work->width;
    window->count = PL_MIN(work->width, job->smooth_count - window->first);
    return !pl_failed(job->load) && list_spans(window) && pl_average_normals(window) &&
           pl_split_normals(window, &job->splits[task]);
}

static void release_window(pl_load *load, const pl_window *window) {
    void *blocks[] = {window->spans.items,   window->measures.items,    window->sums,
                      window->in_doubt,      window->tallies,           window->doubtful.items,
                      window->corners.items, window->fan_scratch.items, window->clusters.items,
                      window->extras.items,  window->moved.items};
    for (size_t i = 0; i < PL_COUNT_OF(blocks); i++) {
        pl_release(load, blocks[i]);
    }
}

bool pl_smooth_positions(pl_normals_job *job) {
    smoothing work = {.job = job};
    choose_windows(&work);
    job->splits = pl_allocate_zeroed(job->load, job->window_count, sizeof *job->splits);
    work.windows = pl_allocate_zeroed(job->load, job->worker_count, sizeof *work.windows);
    bool done = job->splits && work.windows &&
                pl_run_tasks(job->load, job->worker_count, job->window_count, smooth_window, &work);
    for (uint32_t i = 0; work.windows && i < job->worker_count; i++) {
        release_window(job->load, &work.windows[i]);
    }
    pl_release(job->load, work.windows);
    return done;
}
