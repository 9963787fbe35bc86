/* Checks that a source's corners use every position and no other indices. */
#include "mesh/direct.h"

#include "base/jobs.h"

#define CORNERS_PER_TASK ((size_t)1 << 20)

typedef struct usage {
    const pl_source *source;
    atomic_uchar *used; /* for each position */
} usage;

static bool mark_used(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const usage *job = context;
    atomic_uchar *used = job->used;
    const uint32_t *indices = job->source->channels[PL_POSITIONS].indices;
    size_t end = PL_MIN((task + 1) * CORNERS_PER_TASK, job->source->corner_count);
    for (size_t corner = task * CORNERS_PER_TASK; corner < end; corner++) {
        atomic_store_explicit(&used[indices[corner]], 1, memory_order_relaxed);
    }
    return true;
}

static bool uses_every_position(pl_load *load, const pl_source *source) {
    uint32_t count = source->channels[PL_POSITIONS].count;
    usage job = {source, pl_allocate_zeroed(load, count, sizeof(atomic_uchar))};
    size_t tasks = (source->corner_count + CORNERS_PER_TASK - 1) / CORNERS_PER_TASK;
    bool all = job.used &&
               pl_run_tasks(load, pl_worker_count(load, tasks, 1), tasks, mark_used, &job) &&
               !memchr((const void *)job.used, 0, count * sizeof(atomic_uchar));
    pl_release(load, (void *)job.used);
    return all;
}

static bool is_direct(pl_load *load, const pl_source *source) {
    if (source->parts.count != 1) {
        return false;
    }
    for (pl_channel_id id = PL_POSITIONS + 1; id < PL_CHANNEL_COUNT; id++) {
        if (source->parts.items[0].channels >> id & 1 && source->channels[id].indices) {
            return false;
        }
    }
    return uses_every_position(load, source);
}

bool pl_find_direct_parts(pl_load *load, pl_slices *slices) {
    for (size_t i = 0; i < slices->list.count; i += slices->list.items[i].slices_in_part) {
        pl_slice *part = &slices->list.items[i];
        uint64_t positions = part->source->channels[PL_POSITIONS].count;
        uint32_t count = is_direct(load, part->source) ? part->slices_in_part : 0;
        for (uint32_t place = 0; place < count; place++) {
            part[place].is_direct = true;
            part[place].vertex_count =
                (uint32_t)(positions * (place + 1) / count - positions * place / count);
        }
    }
    return !pl_failed(load);
}
