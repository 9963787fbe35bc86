/* Finds each channel's distinct values, and renumbers its indices. */
#include "mesh/repeats.h"

#include "base/jobs.h"
#include "mesh/distinct.h"

#define CORNERS_PER_TASK ((size_t)64 << 10)

typedef struct renumbering {
    uint32_t *indices;
    size_t corner_count;
    const uint32_t *numbers;
} renumbering;

static bool renumber(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const renumbering job = *(const renumbering *)context;
    size_t end = PL_MIN((task + 1) * CORNERS_PER_TASK, job.corner_count);
    for (size_t i = task * CORNERS_PER_TASK; i < end; i++) {
        job.indices[i] = job.indices[i] == PL_NONE ? PL_NONE : job.numbers[job.indices[i]];
    }
    return true;
}

/* A task must not ask for `threads`. */
static bool merge_channel(pl_load *load, pl_source *source, pl_channel_id id, bool threads) {
    pl_channel *channel = &source->channels[id];
    pl_tuples tuples = {channel->values, pl_channel_width(id), channel->count};
    pl_distinct distinct;
    if (!pl_find_distinct(load, tuples, threads, &distinct) || !distinct.numbers) {
        return !pl_failed(load);
    }
    pl_release(load, channel->values);
    channel->values = distinct.values;
    channel->count = distinct.count;
    renumbering job = {channel->indices, source->corner_count, distinct.numbers};
    size_t tasks = (source->corner_count + CORNERS_PER_TASK - 1) / CORNERS_PER_TASK;
    for (size_t task = 0; !threads && task < tasks; task++) {
        renumber(&job, task, 0);
    }
    bool ok =
        !threads || pl_run_tasks(load, pl_worker_count(load, tasks, 2), tasks, renumber, &job);
    pl_release(load, distinct.numbers);
    return ok;
}

static bool merge_source(pl_load *load, pl_source *source, bool keeps_positions, bool threads) {
    bool ok = keeps_positions || merge_channel(load, source, PL_POSITIONS, threads);
    const uint32_t *positions = source->channels[PL_POSITIONS].indices;
    for (pl_channel_id id = PL_POSITIONS + 1; ok && id < PL_JOINTS; id++) {
        const uint32_t *own = source->channels[id].indices;
        /* A channel that goes by the positions' indices keeps no corners apart. */
        if (own && memcmp(own, positions, source->corner_count * sizeof *own) != 0) {
            ok = merge_channel(load, source, id, threads);
        }
    }
    return ok;
}

bool pl_merge_repeats(pl_load *load, pl_source *source) {
    return merge_source(load, source, true, true);
}

/* A large source gets all threads, and a small one is a task. */
static bool is_large(const pl_source *source) {
    return source->corner_count >= 4 * CORNERS_PER_TASK;
}

typedef struct merging {
    pl_load *load;
    pl_source *const *sources;
    bool keeps_positions;
} merging;

static bool merge_if_small(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const merging *job = context;
    return is_large(job->sources[task]) ||
           merge_source(job->load, job->sources[task], job->keeps_positions, false);
}

bool pl_merge_repeats_in_all(pl_load *load, pl_source *const *sources, size_t count,
                             bool keeps_positions) {
    uint64_t corners = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_large(sources[i])) {
            corners += sources[i]->corner_count;
        } else if (!merge_source(load, sources[i], keeps_positions, true)) {
            return false;
        }
    }
    return pl_run_tasks(load, pl_worker_count(load, corners, CORNERS_PER_TASK), count,
                        merge_if_small, &(merging){load, sources, keeps_positions});
}
