/* Inflating takes most of the time, and one array can't be shared between threads. So the large
 * arrays go first, each a task, from the largest down. Then each geometry is a task, which inflates
 * its small arrays as it needs them, and converts them while they are in cache. */
#include "formats/fbx/scene/geometry/geometry.h"

#include "base/jobs.h"
#include "mesh/colors.h"

#include <stdlib.h>

#define LARGE_ARRAY ((size_t)64 << 10)
#define NUMBERS_PER_WORKER ((uint64_t)64 << 10)

typedef struct task {
    size_t size;
    pl_fbx_geometry *geometry;
    pl_fbx_numbers *numbers; /* NULL for the whole geometry */
} task;

typedef struct schedule {
    pl_load *load;
    PL_ARRAY(task) arrays, geometries;
    uint64_t size;
} schedule;

static bool schedule_array(schedule *work, pl_fbx_geometry *geometry, pl_fbx_numbers *numbers) {
    work->size += numbers->count;
    return numbers->count < LARGE_ARRAY ||
           PL_APPEND(work->load, &work->arrays, (task){numbers->count, geometry, numbers});
}

static bool schedule_geometry(schedule *work, pl_fbx_geometry *geometry) {
    for (size_t i = 0; i < geometry->layers.count; i++) {
        pl_fbx_layer *layer = &geometry->layers.items[i].layer;
        if (!schedule_array(work, geometry, &layer->values) ||
            !schedule_array(work, geometry, &layer->indices)) {
            return false;
        }
    }
    /* Small ones keep the file's order, and so walk its bytes from start to end. */
    size_t size = geometry->corners.count < LARGE_ARRAY ? 0 : geometry->corners.count;
    return schedule_array(work, geometry, &geometry->positions) &&
           schedule_array(work, geometry, &geometry->corners) &&
           PL_APPEND(work->load, &work->geometries, (task){size, geometry, NULL});
}

static int largest_first(const void *first, const void *second) {
    const task *a = first;
    const task *b = second;
    if (a->size != b->size) {
        return a->size > b->size ? -1 : 1;
    }
    return PL_COMPARE(a->geometry, b->geometry);
}

static bool read_geometry(pl_fbx_geometry *geometry) {
    if (!pl_fbx_read_polygons(geometry)) {
        return false;
    }
    for (size_t i = 0; i < geometry->layers.count; i++) {
        pl_fbx_channel_layer *next = &geometry->layers.items[i];
        if (!pl_fbx_read_layer(geometry, &next->layer, next->channel)) {
            return false;
        }
    }
    return geometry->smoothing.values.count == 0 || pl_fbx_smooth_normals(geometry);
}

static bool run_task(void *context, size_t index, uint32_t worker) {
    (void)worker;
    const task *next = (const task *)context + index;
    return next->numbers ? pl_fbx_fetch(next->geometry, next->numbers) != NULL
                         : read_geometry(next->geometry);
}

static bool run_all(const schedule *work, task *tasks, size_t count) {
    if (count == 0) {
        return true;
    }
    qsort(tasks, count, sizeof *tasks, largest_first);
    return pl_run_tasks(work->load, pl_worker_count(work->load, work->size, NUMBERS_PER_WORKER),
                        count, run_task, tasks);
}

static bool warn(const pl_fbx_geometry *geometry, const pl_fbx_numbers *about, uint32_t count,
                 const char *code, const char *message) {
    return count == 0 ||
           pl_warn_times(geometry->document->load, code,
                         pl_fbx_place(geometry->document, about->record), count, "%s", message);
}

static bool finish_layer(pl_fbx_geometry *geometry, const pl_fbx_layer *layer, pl_channel_id id) {
    const pl_fbx_numbers *values = &layer->values;
    const pl_fbx_numbers *indices = layer->indices.count > 0 ? &layer->indices : values;
    switch (pl_kind_of(id)->semantic) {
    case PLINTH_NORMAL:
        return warn(geometry, values, layer->bad_values, "bad-normal",
                    "a normal has no length or is no number; one is made") &&
               warn(geometry, indices, layer->bad_indices, "bad-normal-index",
                    "a corner's normal is not in its layer; one is made");
    case PLINTH_UV:
        return warn(geometry, values, layer->bad_values, "bad-uv",
                    "a texture coordinate is no number; it is read as 0") &&
               warn(geometry, indices, layer->bad_indices, "bad-uv-index",
                    "a corner's uv is not in its layer; it gets (0, 0)");
    default:
        return warn(geometry, indices, layer->bad_indices, "bad-color-index",
                    "a corner's colour is not in its layer; it is white") &&
               pl_linearize_colors(geometry->document->load, &geometry->source.channels[id], 1);
    }
}

/* What a task may not do. */
static bool finish(pl_fbx_geometry *geometry) {
    for (size_t i = 0; i < geometry->layers.count; i++) {
        const pl_fbx_channel_layer *next = &geometry->layers.items[i];
        if (!finish_layer(geometry, &next->layer, next->channel)) {
            return false;
        }
    }
    return warn(geometry, &geometry->corners, geometry->lacks_last_end, "unended-polygon",
                "the last polygon has no negative index to end it; it ends with the list") &&
           warn(geometry, &geometry->materials.values, geometry->materials.bad_indices,
                "bad-material-index",
                "a polygon names a material that its model lacks; it gets the first") &&
           warn(geometry, &geometry->edges, geometry->smoothing.bad_indices, "bad-edge",
                "an edge names a corner that its mesh lacks; it is ignored");
}

bool pl_fbx_read_geometries(pl_load *load, pl_fbx_geometry *geometries, size_t count) {
    schedule work = {.load = load};
    for (size_t i = 0; i < count; i++) {
        if (!schedule_geometry(&work, &geometries[i])) {
            return false;
        }
    }
    if (!run_all(&work, work.arrays.items, work.arrays.count) ||
        !run_all(&work, work.geometries.items, work.geometries.count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!finish(&geometries[i])) {
            return false;
        }
        pl_release(load, geometries[i].layers.items);
    }
    return true;
}
