/* Makes normals from polygons, before they are cut.
 *
 * Each task owns a range of positions, and walks the faces that touch it in the file's order. So
 * no two tasks write to one place, and every sum is the same for any number of them. Most positions
 * take the mean of their faces (average.c). The rest are split (split.c).
 *
 * The channel ends up with the file's normals, then one for each position, then one for each flat
 * face, then the extra ones of the positions that were split. */
#include "mesh/normals/normals.h"

#include "base/diagnostics.h"
#include "base/jobs.h"
#include "mesh/normals/job.h"

#define CORNERS_PER_WORKER 60000
#define SPANS_PER_TASK 256
/* An edge at just the crease angle is smooth, even after a file has rounded its positions. */
#define CREASE_MARGIN_DEGREES 0.1

typedef struct normal_maker {
    pl_normals_job job;
    pl_channel *channel;
    uint32_t corner_count;
    uint32_t worker_count;
    pl_position_range ranges[PL_MAX_THREADS];
    uint32_t file_count, smooth_count, flat_count; /* of normals */
    bool had_indices;                              /* the file gave normals, with gaps */
    size_t capacity;
    atomic_bool left_gaps;
} normal_maker;

/* By its series, since the system's cos differs from machine to machine. */
static double cosine_of_degrees(double degrees) {
    double radians = PL_MIN(degrees, 180) * (PL_PI / 180);
    double cosine = 1;
    for (int power = 28; power > 0; power -= 2) {
        cosine = 1 - cosine * radians * radians / (power * (power - 1));
    }
    return cosine;
}

static bool is_triangles(const pl_source_part *part) {
    return part->result->topology == PLINTH_TRIANGLES;
}

static bool wants_normals(const pl_source_part *part) {
    return is_triangles(part) && (part->channels & 1U << PL_NORMALS) != 0;
}

static bool lacks_normals(const pl_source *source) {
    const pl_channel *normals = &source->channels[PL_NORMALS];
    if (normals->values && !normals->has_gaps) {
        return false;
    }
    for (size_t i = 0; i < source->parts.count; i++) {
        if (wants_normals(&source->parts.items[i])) {
            return true;
        }
    }
    return false;
}

static uint32_t group_of(const pl_load *load, const pl_source *source, const pl_run *run) {
    if (!is_triangles(&source->parts.items[run->part]) ||
        load->options.normals == PLINTH_NORMALS_FLAT) {
        return 0;
    }
    return source->has_smoothing_groups ? run->smoothing_group : load->options.crease_angle >= 0;
}

static bool add_spans(normal_maker *maker, const pl_run *run, uint32_t group, bool wanted) {
    uint32_t most_faces = PL_MAX(PL_TRIANGLE_BATCH * 3 / PL_MAX(run->face_size, 3), 1);
    for (uint32_t done = 0; done < run->face_count;) {
        pl_face_span span = {.first_corner = run->first_corner + done * run->face_size,
                             .face_count = PL_MIN(most_faces, run->face_count - done),
                             .face_size = run->face_size,
                             .group = group,
                             .first_flat = maker->flat_count,
                             .wants_normals = wanted};
        if (!PL_APPEND(maker->job.load, &maker->job.spans, span)) {
            return false;
        }
        maker->flat_count += wanted && group == 0 ? span.face_count : 0;
        done += span.face_count;
    }
    return true;
}

static bool plan(normal_maker *maker, const pl_source *source) {
    pl_normals_job *job = &maker->job;
    uint32_t smooth_group = 0;
    for (size_t i = 0; i < source->runs.count; i++) {
        const pl_run *run = &source->runs.items[i];
        uint32_t group = group_of(job->load, source, run);
        if (group != 0) {
            job->has_groups |= smooth_group != 0 && group != smooth_group;
            smooth_group = group;
        }
        if (!add_spans(maker, run, group, wants_normals(&source->parts.items[run->part]))) {
            return false;
        }
    }
    maker->smooth_count = smooth_group != 0 ? source->channels[PL_POSITIONS].count : 0;
    double crease = job->load->options.crease_angle;
    job->has_creases = !source->has_smoothing_groups && crease >= 0 && crease < 180;
    if (job->has_creases) {
        job->crease_cosine = cosine_of_degrees(crease + CREASE_MARGIN_DEGREES);
        job->half_crease_cosine = (float)cosine_of_degrees(crease / 2);
    }
    return true;
}

/* Makes room for `count` normals, keeping the first `kept`. The rest are zero. */
static bool reserve_values(normal_maker *maker, uint64_t count, uint64_t spare, size_t kept) {
    pl_load *load = maker->job.load;
    if (count >= PL_NONE) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                       "the model needs more normals than 32-bit indices can count; split it");
    }
    if (count <= maker->capacity) {
        return true;
    }
    maker->capacity = (size_t)PL_MIN(count + spare, PL_NONE);
    float *values = pl_allocate_zeroed(load, maker->capacity, 3 * sizeof *values);
    if (!values) {
        return false;
    }
    if (kept > 0) {
        memcpy(values, maker->channel->values, kept * 3 * sizeof *values);
    }
    pl_release(load, maker->channel->values);
    maker->channel->values = values;
    return true;
}

static bool run_over_spans(normal_maker *maker, pl_task_fn *run) {
    size_t task_count = (maker->job.spans.count + SPANS_PER_TASK - 1) / SPANS_PER_TASK;
    return pl_run_tasks(maker->job.load, maker->worker_count, task_count, run, maker);
}

static size_t end_of_spans(const normal_maker *maker, size_t task) {
    return PL_MIN((task + 1) * SPANS_PER_TASK, maker->job.spans.count);
}

static bool bound_spans(void *context, size_t task, uint32_t worker) {
    (void)worker;
    normal_maker *maker = context;
    for (size_t i = task * SPANS_PER_TASK; i < end_of_spans(maker, task); i++) {
        pl_face_span *span = &maker->job.spans.items[i];
        const uint32_t *indices = maker->job.position_indices + span->first_corner;
        uint32_t lowest = UINT32_MAX;
        uint32_t highest = 0;
        for (size_t corner = 0; corner < (size_t)span->face_count * span->face_size; corner++) {
            lowest = PL_MIN(lowest, indices[corner]);
            highest = PL_MAX(highest, indices[corner]);
        }
        span->lowest = lowest;
        span->highest = highest;
    }
    return true;
}

static bool smooth_range(void *context, size_t task, uint32_t worker) {
    (void)worker;
    normal_maker *maker = context;
    /* A copy, or neighbouring tasks would write to one cache line. */
    pl_position_range range = maker->ranges[task];
    bool done = range.count == 0 ||
                (pl_average_normals(&maker->job, &range) && pl_split_normals(&maker->job, &range));
    pl_release(maker->job.load, range.in_doubt);
    maker->ranges[task] = range;
    return done;
}

static bool smooth_positions(normal_maker *maker) {
    if (maker->smooth_count == 0) {
        return true;
    }
    maker->job.position_normals = maker->channel->values + (size_t)maker->file_count * 3;
    uint32_t first = 0;
    for (uint32_t i = 0; i < maker->worker_count; i++) {
        uint32_t count = (maker->smooth_count - first) / (maker->worker_count - i);
        maker->ranges[i] = (pl_position_range){.first = first, .count = count};
        first += count;
    }
    return run_over_spans(maker, bound_spans) &&
           pl_run_tasks(maker->job.load, maker->worker_count, maker->worker_count, smooth_range,
                        maker);
}

static void index_flat_span(const normal_maker *maker, const pl_face_span *span) {
    uint32_t *indices = maker->channel->indices + span->first_corner;
    uint32_t value = maker->file_count + maker->smooth_count + span->first_flat;
    for (uint32_t face = 0; face < span->face_count; face++, value++) {
        pl_store_normal(maker->channel->values + (size_t)value * 3,
                        pl_face_area_vector(pl_span_face(&maker->job, span, face)));
        for (uint32_t corner = 0; corner < span->face_size; corner++, indices++) {
            *indices = maker->had_indices && *indices != PL_NONE ? *indices : value;
        }
    }
}

static void index_smooth_span(const normal_maker *maker, const pl_face_span *span) {
    uint32_t *indices = maker->channel->indices + span->first_corner;
    const uint32_t *positions = maker->job.position_indices + span->first_corner;
    size_t count = (size_t)span->face_count * span->face_size;
    if (!maker->had_indices) {
        memcpy(indices, positions, count * sizeof *indices);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        indices[i] = indices[i] != PL_NONE ? indices[i] : maker->file_count + positions[i];
    }
}

static void leave_gaps(normal_maker *maker, const pl_face_span *span) {
    uint32_t *indices = maker->channel->indices + span->first_corner;
    bool has_gaps = false;
    for (size_t i = 0; i < (size_t)span->face_count * span->face_size; i++) {
        indices[i] = maker->had_indices ? indices[i] : PL_NONE;
        has_gaps |= indices[i] == PL_NONE;
    }
    if (has_gaps) {
        atomic_store_explicit(&maker->left_gaps, true, memory_order_relaxed);
    }
}

static bool index_spans(void *context, size_t task, uint32_t worker) {
    (void)worker;
    normal_maker *maker = context;
    for (size_t i = task * SPANS_PER_TASK; i < end_of_spans(maker, task); i++) {
        const pl_face_span *span = &maker->job.spans.items[i];
        if (!span->wants_normals) {
            leave_gaps(maker, span);
        } else if (span->group == 0) {
            index_flat_span(maker, span);
        } else {
            index_smooth_span(maker, span);
        }
    }
    return true;
}

static bool place_extras(void *context, size_t task, uint32_t worker) {
    (void)worker;
    normal_maker *maker = context;
    const pl_position_range *range = &maker->ranges[task];
    if (range->extras.count > 0) {
        memcpy(maker->channel->values + (size_t)range->first_extra * 3, range->extras.items,
               range->extras.count * sizeof(float));
    }
    for (size_t i = 0; i < range->moved.count; i++) {
        uint32_t *index = &maker->channel->indices[range->moved.items[i].corner];
        if (*index >= maker->file_count && *index != PL_NONE) {
            *index = range->first_extra + range->moved.items[i].extra;
        }
    }
    return true;
}

static bool index_corners(normal_maker *maker) {
    pl_load *load = maker->job.load;
    pl_channel *channel = maker->channel;
    uint64_t count = channel->count;
    for (uint32_t i = 0; i < maker->worker_count; i++) {
        maker->ranges[i].first_extra = (uint32_t)count;
        count += maker->ranges[i].extras.count / 3;
    }
    if (!reserve_values(maker, count, 0, (size_t)maker->file_count + maker->smooth_count)) {
        return false;
    }
    channel->count = (uint32_t)count;
    if (!maker->had_indices) {
        channel->has_gaps = false;
        if (count == maker->smooth_count) {
            return true; /* the positions' indices serve */
        }
        channel->indices = pl_allocate(load, maker->corner_count, sizeof *channel->indices);
    }
    bool done = channel->indices && run_over_spans(maker, index_spans) &&
                pl_run_tasks(load, maker->worker_count, maker->worker_count, place_extras, maker);
    channel->has_gaps = atomic_load(&maker->left_gaps);
    return done;
}

/* Room for a few extras costs nothing until it is touched, and usually saves moving the rest. */
static bool reserve_known_values(normal_maker *maker) {
    uint64_t count = (uint64_t)maker->file_count + maker->smooth_count + maker->flat_count;
    maker->channel->count = (uint32_t)count;
    return reserve_values(maker, count, maker->smooth_count / 8, maker->file_count);
}

bool pl_make_normals(pl_load *load, pl_source *source) {
    if (!lacks_normals(source)) {
        return true;
    }
    pl_channel *channel = &source->channels[PL_NORMALS];
    normal_maker maker = {
        .job = {.load = load,
                .positions = source->channels[PL_POSITIONS].values,
                .position_indices = source->channels[PL_POSITIONS].indices},
        .channel = channel,
        .had_indices = channel->values && channel->indices,
        .corner_count = source->corner_count,
        .worker_count = pl_worker_count(load, source->corner_count, CORNERS_PER_WORKER),
    };
    if (maker.had_indices) {
        maker.file_count = channel->count;
    } else {
        pl_release(load, channel->indices);
        channel->indices = NULL;
    }
    bool done = plan(&maker, source) && reserve_known_values(&maker) && smooth_positions(&maker) &&
                index_corners(&maker);
    for (uint32_t i = 0; i < maker.worker_count; i++) {
        pl_release(load, maker.ranges[i].extras.items);
        pl_release(load, maker.ranges[i].moved.items);
    }
    pl_release(load, maker.job.spans.items);
    return done;
}
