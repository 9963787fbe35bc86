/* Renumbers a source's corners once equal or nearby positions are found. */
#include "mesh/join.h"

#include "base/jobs.h"
#include "mesh/distinct.h"
#include "mesh/nearby.h"

#define CORNERS_PER_TASK ((size_t)256 << 10)

typedef struct renumbering {
    const pl_source *source;
    const uint32_t *numbers;
} renumbering;

static bool renumber_some(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const renumbering *job = context;
    uint32_t *indices = job->source->channels[PL_POSITIONS].indices;
    size_t first = task * CORNERS_PER_TASK;
    size_t end = first + PL_MIN(CORNERS_PER_TASK, job->source->corner_count - first);
    for (size_t corner = first; corner < end; corner++) {
        indices[corner] = job->numbers[indices[corner]];
    }
    return true;
}

/* Takes over `numbers`, which has each position's new index. */
static bool renumber(pl_load *load, pl_source *source, uint32_t *numbers) {
    for (pl_channel_id id = PL_POSITIONS + 1; id < PL_CHANNEL_COUNT; id++) {
        if (source->channels[id].values && !pl_give_own_indices(load, source, id)) {
            return false;
        }
    }
    if (!source->channels[PL_POSITIONS].indices) {
        source->channels[PL_POSITIONS].indices = numbers;
        return true;
    }
    renumbering job = {source, numbers};
    size_t tasks =
        (size_t)((source->corner_count + (uint64_t)CORNERS_PER_TASK - 1) / CORNERS_PER_TASK);
    bool done = pl_run_tasks(load, pl_worker_count(load, tasks, 1), tasks, renumber_some, &job);
    pl_release(load, numbers);
    return done;
}

static bool join_equal(pl_load *load, pl_source *source) {
    pl_channel *positions = &source->channels[PL_POSITIONS];
    pl_distinct distinct;
    if (!pl_find_distinct(load, (pl_tuples){positions->values, 3, positions->count}, true,
                          &distinct)) {
        return false;
    }
    if (!distinct.numbers) {
        return pl_give_own_indices(load, source, PL_POSITIONS);
    }
    pl_release(load, positions->values);
    positions->values = distinct.values;
    positions->count = distinct.count;
    return renumber(load, source, distinct.numbers);
}

static bool join_nearby(pl_load *load, pl_source *source, float distance) {
    uint32_t *targets;
    return pl_find_nearby(load, source, distance, &targets) &&
           (!targets || renumber(load, source, targets));
}

bool pl_join_positions(pl_load *load, pl_source *source, float distance) {
    return join_equal(load, source) && (distance == 0 || join_nearby(load, source, distance));
}
