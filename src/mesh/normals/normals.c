/* Makes normals from polygons, before they are cut.
 *
 * Each task owns a window of positions, and walks the faces that touch it in the file's order. So
 * no two tasks write to one place, and every sum is the same for any number of them. Most positions
 * take the mean of their faces (average.c). The rest are split (split.c).
 *
 * The channel ends up with the file's normals, then one for each position, then one for each flat
 * face, then the extra ones of the positions that were split. If there are only those of the
 * positions, each extra normal gets a copy of its position, and the channel needs no indices. */
#include "mesh/normals/normals.h"

#include "base/diagnostics.h"
#include "base/jobs.h"
#include "mesh/normals/job.h"

#define CORNERS_PER_WORKER 20000
#define SPANS_PER_TASK 128
/* An edge at just the crease angle is smooth, even after a file has rounded its positions. */
#define CREASE_MARGIN_DEGREES 0.1

typedef struct normal_maker {
    pl_normals_job job;
    pl_source *source;
    pl_channel *channel;
    uint32_t file_count, flat_count; /* of normals */
    bool had_indices;                /* the file gave normals, with gaps */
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
    uint32_t most_faces = PL_MAX(PL_MOST_MEASURED_FACES * 4 / PL_MAX(run->face_size, 4), 1);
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
    job->smooth_count = smooth_group != 0 ? source->channels[PL_POSITIONS].count : 0;
    double crease = job->load->options.crease_angle;
    job->has_creases = !source->has_smoothing_groups && crease >= 0 && crease < 180;
    if (job->has_creases) {
        job->crease_cosine = (float)cosine_of_degrees(crease + CREASE_MARGIN_DEGREES);
        job->half_crease_cosine = (float)cosine_of_degrees(crease / 2);
    }
    return true;
}

/* Makes the channel's values `count` long, with room for `spare` more. Keeps the first `kept`. */
static bool extend_channel(normal_maker *maker, pl_channel_id id, size_t kept, uint64_t count,
                           uint32_t spare) {
    pl_load *load = maker->job.load;
    if (count >= PL_NONE) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                       "the model needs more normals than 32-bit indices can count; split it");
    }
    pl_channel *channel = &maker->source->channels[id];
    float *values = pl_extend(load, channel->values, kept, (size_t)PL_MIN(count + spare, PL_NONE),
                              pl_channel_width(id) * sizeof *values);
    if (values) {
        channel->values = values;
        channel->count = (uint32_t)count;
    }
    return values != NULL;
}

static bool run_over_spans(normal_maker *maker, pl_task_fn *run) {
    size_t task_count = (maker->job.spans.count + SPANS_PER_TASK - 1) / SPANS_PER_TASK;
    return pl_run_tasks(maker->job.load, maker->job.worker_count, task_count, run, maker);
}

static size_t end_of_spans(const normal_maker *maker, size_t task) {
    return PL_MIN((task + 1) * SPANS_PER_TASK, maker->job.spans.count);
}

PL_SPECIALIZED void bound_some_spans(const normal_maker *maker, size_t task) {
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
}

PL_FOR_AVX2 static void bound_some_spans_avx2(const normal_maker *maker, size_t task) {
    bound_some_spans(maker, task);
}

static bool bound_spans(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const normal_maker *maker = context;
    PL_X86 && maker->job.load->cpu != PL_CPU_SCALAR ? bound_some_spans_avx2(maker, task)
                                                    : bound_some_spans(maker, task);
    return true;
}

static bool smooth_positions(normal_maker *maker) {
    maker->job.position_normals = maker->channel->values + (size_t)maker->file_count * 3;
    return maker->job.smooth_count == 0 ||
           (run_over_spans(maker, bound_spans) && pl_smooth_positions(&maker->job));
}

static void index_flat_span(const normal_maker *maker, const pl_face_span *span) {
    uint32_t *indices = maker->channel->indices + span->first_corner;
    uint32_t value = maker->file_count + maker->job.smooth_count + span->first_flat;
    pl_face polygon = {maker->job.positions, maker->job.position_indices + span->first_corner,
                       span->face_size};
    for (uint32_t face = 0; face < span->face_count; face++, value++) {
        pl_store_normal(maker->channel->values + (size_t)value * 3, pl_face_area_vector(polygon));
        polygon.indices += polygon.size;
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

/* Whether a channel has a value for each position, which a copy of the position needs too. */
static bool goes_by_position(const pl_source *source, pl_channel_id id) {
    const pl_channel *channel = &source->channels[id];
    return id == PL_POSITIONS || (id != PL_NORMALS && channel->values && !channel->indices);
}

static void copy_positions(const pl_source *source, const pl_splits *splits) {
    for (pl_channel_id id = 0; id < PL_CHANNEL_COUNT; id++) {
        float *values = source->channels[id].values;
        size_t width = pl_channel_width(id);
        for (size_t i = goes_by_position(source, id) ? splits->extra_count : 0; i-- > 0;) {
            pl_copy_value(values + (splits->first_extra + i) * width,
                          values + splits->extras[i].position * width, width);
        }
    }
}

static bool place_extras(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const normal_maker *maker = context;
    const pl_splits splits = maker->job.splits[task];
    for (size_t i = 0; i < splits.extra_count; i++) {
        memcpy(maker->channel->values + (splits.first_extra + i) * 3, splits.extras[i].normal,
               sizeof splits.extras[i].normal);
    }
    uint32_t *indices = maker->channel->indices;
    if (!indices) {
        copy_positions(maker->source, &splits);
        indices = maker->source->channels[PL_POSITIONS].indices;
    }
    for (size_t i = 0; i < splits.moved_count; i++) {
        uint32_t *index = &indices[splits.moved[i].corner];
        if (*index >= maker->file_count && *index != PL_NONE) {
            *index = splits.first_extra + splits.moved[i].extra;
        }
    }
    return true;
}

static bool make_room_for_copies(normal_maker *maker) {
    uint32_t position_count = maker->job.smooth_count;
    for (pl_channel_id id = 0; id < PL_CHANNEL_COUNT; id++) {
        const pl_channel *channel = &maker->source->channels[id];
        size_t kept = PL_MIN(channel->count, position_count);
        size_t width = pl_channel_width(id);
        if (goes_by_position(maker->source, id)) {
            if (!extend_channel(maker, id, kept, maker->channel->count, 0)) {
                return false;
            }
            memset(channel->values + kept * width, 0,
                   (position_count - kept) * width * sizeof(float));
        }
    }
    return true;
}

static bool give_indices(normal_maker *maker) {
    pl_channel *channel = maker->channel;
    if (!maker->had_indices) {
        channel->indices =
            pl_allocate(maker->job.load, maker->source->corner_count, sizeof *channel->indices);
    }
    bool done = channel->indices && run_over_spans(maker, index_spans);
    channel->has_gaps = atomic_load(&maker->left_gaps);
    return done;
}

static bool index_corners(normal_maker *maker) {
    const pl_normals_job *job = &maker->job;
    uint64_t count = maker->channel->count;
    for (size_t i = 0; i < job->window_count; i++) {
        job->splits[i].first_extra = (uint32_t)count;
        count += job->splits[i].extra_count;
    }
    bool has_extras = count > maker->channel->count;
    bool needs_indices = maker->had_indices || maker->flat_count > 0;
    maker->channel->has_gaps = false;
    if (!extend_channel(maker, PL_NORMALS, (size_t)maker->file_count + job->smooth_count, count,
                        0) ||
        !(needs_indices ? give_indices(maker) : !has_extras || make_room_for_copies(maker))) {
        return false;
    }
    return !has_extras ||
           pl_run_tasks(job->load, job->worker_count, job->window_count, place_extras, maker);
}

/* Room for a few extras costs nothing until it is touched, and usually saves moving the rest. */
static bool reserve_known_values(normal_maker *maker) {
    uint32_t smooth_count = maker->job.smooth_count;
    uint64_t count = (uint64_t)maker->file_count + smooth_count + maker->flat_count;
    return extend_channel(maker, PL_NORMALS, maker->file_count, count, smooth_count / 4);
}

bool pl_make_normals(pl_load *load, pl_source *source) {
    if (!lacks_normals(source)) {
        return true;
    }
    pl_channel *channel = &source->channels[PL_NORMALS];
    normal_maker maker = {
        .job = {.load = load,
                .worker_count = pl_worker_count(load, source->corner_count, CORNERS_PER_WORKER),
                .positions = source->channels[PL_POSITIONS].values,
                .position_indices = source->channels[PL_POSITIONS].indices},
        .source = source,
        .channel = channel,
        .had_indices = channel->values && channel->indices,
    };
    if (maker.had_indices) {
        maker.file_count = channel->count;
    } else {
        pl_release(load, channel->indices);
        channel->indices = NULL;
    }
    bool done = plan(&maker, source) && reserve_known_values(&maker) && smooth_positions(&maker) &&
                index_corners(&maker);
    for (size_t i = 0; maker.job.splits && i < maker.job.window_count; i++) {
        pl_release(load, maker.job.splits[i].extras);
    }
    pl_release(load, maker.job.splits);
    pl_release(load, maker.job.spans.items);
    return done;
}
