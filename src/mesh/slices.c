/* Sorts runs by part, cuts large parts into slices, and groups small ones into tasks. */
#include "mesh/slices.h"

#include "base/jobs.h"

#define CORNERS_PER_WORKER ((uint64_t)48 << 10)
#define FEWEST_CORNERS_PER_TASK ((uint64_t)2 << 10)
#define FEWEST_CORNERS_TO_CUT ((uint64_t)48 << 10)

/* A source's runs, sorted by part, with room before each part's for splitting them. */
typedef struct sorted_runs {
    pl_run *runs;
    struct part_runs {
        size_t first;
        uint32_t count, corner_count, slice_count;
    } * parts;
} sorted_runs;

/* Stitching costs time, so a part is cut only if it is more than one thread's fair share. */
static uint32_t slice_count_for(const pl_slices *slices, uint32_t corner_count) {
    uint64_t share = PL_MAX(slices->corner_count / slices->worker_count, FEWEST_CORNERS_TO_CUT);
    uint64_t count = (corner_count + share - share / 8 - 1) / share;
    return (uint32_t)PL_MAX(PL_MIN(count, PL_MOST_SLICES_PER_PART), 1);
}

static bool sort_runs(pl_load *load, const pl_source *source, const pl_slices *slices,
                      sorted_runs *sorted) {
    sorted->parts = pl_allocate_zeroed(load, source->parts.count, sizeof *sorted->parts);
    if (!sorted->parts) {
        return false;
    }
    const pl_run *end = source->runs.items + source->runs.count;
    for (const pl_run *run = source->runs.items; run < end; run++) {
        sorted->parts[run->part].count++;
        sorted->parts[run->part].corner_count += run->face_count * run->face_size;
    }
    size_t total = 0;
    for (struct part_runs *part = sorted->parts; part < sorted->parts + source->parts.count;
         part++) {
        part->slice_count = slice_count_for(slices, part->corner_count);
        part->first = total + part->slice_count - 1;
        total = part->first + part->count;
        part->count = 0;
    }
    sorted->runs = pl_allocate(load, total, sizeof(pl_run));
    for (const pl_run *run = source->runs.items; sorted->runs && run < end; run++) {
        struct part_runs *part = &sorted->parts[run->part];
        sorted->runs[part->first + part->count++] = *run;
    }
    return sorted->runs != NULL;
}

/* Each cut may split a run in two, so the runs are moved down into the room before them. */
static bool slice_part(pl_load *load, pl_slices *slices, pl_slice blank, pl_run *runs,
                       const struct part_runs *part) {
    size_t first_slice = slices->list.count;
    uint32_t share = (part->corner_count - 1) / part->slice_count + 1;
    pl_run *out = runs - (part->slice_count - 1);
    for (const pl_run *end = runs + part->count; runs < end; blank.place_in_part++) {
        pl_slice slice = blank;
        for (slice.runs = out; runs < end && slice.corner_count < share; slice.run_count++) {
            pl_run taken = pl_take_faces(runs, share - slice.corner_count);
            runs += runs->face_count == 0;
            slice.corner_count += taken.face_count * taken.face_size;
            *out++ = taken;
        }
        if (!PL_APPEND(load, &slices->list, slice)) {
            return false;
        }
    }
    for (size_t i = first_slice; i < slices->list.count; i++) {
        slices->list.items[i].slices_in_part = blank.place_in_part;
    }
    return true;
}

static bool slice_source(pl_load *load, pl_source *source, pl_slices *slices) {
    sorted_runs sorted;
    if (!sort_runs(load, source, slices, &sorted) ||
        !PL_RESERVE(load, &slices->list, source->parts.count + PL_MOST_SLICES_PER_PART)) {
        return false;
    }
    for (size_t i = 0; i < source->parts.count; i++) {
        pl_slice blank = {.source = source, .part = &source->parts.items[i]};
        if (!slice_part(load, slices, blank, sorted.runs + sorted.parts[i].first,
                        &sorted.parts[i])) {
            return false;
        }
    }
    pl_release(load, sorted.parts);
    return true;
}

/* Tasks start large, so that threads seldom write to the same page, and end small, so that they
 * finish together. */
static bool group_into_tasks(pl_load *load, pl_slices *slices) {
    uint64_t left = slices->corner_count;
    uint64_t corners = 0;
    for (size_t i = 0; i < slices->list.count; i++) {
        corners += slices->list.items[i].corner_count;
        uint64_t enough = PL_MAX(left / 4 / slices->worker_count, FEWEST_CORNERS_PER_TASK);
        if (corners >= enough || i + 1 == slices->list.count) {
            if (!PL_APPEND(load, &slices->task_ends, i + 1)) {
                return false;
            }
            left -= corners;
            corners = 0;
        }
    }
    return true;
}

bool pl_make_slices(pl_load *load, pl_source *const *sources, size_t source_count,
                    pl_slices *slices) {
    *slices = (pl_slices){0};
    for (size_t i = 0; i < source_count; i++) {
        slices->corner_count += sources[i]->interleaved ? 0 : sources[i]->corner_count;
    }
    slices->worker_count = pl_worker_count(load, slices->corner_count, CORNERS_PER_WORKER);
    for (size_t i = 0; i < source_count; i++) {
        if (!sources[i]->interleaved && !slice_source(load, sources[i], slices)) {
            return false;
        }
    }
    return group_into_tasks(load, slices);
}

typedef struct slice_visit {
    pl_slices *slices;
    pl_slice_fn *visit;
    void *context;
} slice_visit;

static bool visit_task(void *context, size_t task, uint32_t worker) {
    const slice_visit *job = context;
    const size_t *ends = job->slices->task_ends.items;
    for (size_t i = task > 0 ? ends[task - 1] : 0; i < ends[task]; i++) {
        if (!job->visit(job->context, &job->slices->list.items[i], worker)) {
            return false;
        }
    }
    return true;
}

bool pl_for_each_slice(pl_load *load, pl_slices *slices, pl_slice_fn *visit, void *context) {
    slice_visit job = {slices, visit, context};
    return pl_run_tasks(load, slices->worker_count, slices->task_ends.count, visit_task, &job);
}
