/* First gives every part its place in the buffers, and cuts what is to be written into spans. Any
 * thread can then write any span. */
#include "mesh/layout/repack.h"

#include "base/diagnostics.h"
#include "base/jobs.h"
#include "base/math/bounds.h"
#include "mesh/layout/describe.h"
#include "mesh/layout/encode.h"
#include "mesh/layout/validate.h"
#include "mesh/layout/vertices.h"
#include "mesh/layout/weights.h"

#define ITEMS_PER_TASK ((uint32_t)32 << 10)

/* A range of a part's vertices, or of the indices in its buffers. */
typedef struct span {
    const pl_geometry *geometry;
    const uint32_t *indices; /* what to fill the range with; NULL for vertices */
    pl_range range;
    plinth_bounds bounds; /* of the vertices, once they are written */
} span;

typedef struct packing {
    pl_load *load;
    plinth_buffers **buffers;
    uint32_t *channels; /* of the geometries in each of the buffers, unless there is a layout */
    size_t buffers_count;
    PL_ARRAY(span) spans;
    PL_ARRAY(size_t) first_spans; /* of each task */
    uint32_t last_task_size;
    _Atomic uint64_t clamped[PL_MOST_ATTRIBUTES];
} packing;

/* ---- Planning ------------------------------------------------------------------------------ */

static plinth_buffers *buffers_for(packing *work, const pl_geometry *geometry) {
    static const size_t index_sizes[] = {
        [PLINTH_INDICES_32] = 4, [PLINTH_INDICES_16] = 2, [PLINTH_INDICES_NONE] = 0};
    pl_load *load = work->load;
    uint32_t channels = geometry->channels & ~PL_CHANNEL_BIT(PL_ORIGINS);
    size_t after = work->buffers_count;
    while (after > 0 && !load->options.layout && work->channels[after - 1] != channels) {
        after--;
    }
    /* Absolute 16-bit indices reach no further, so then a full buffer is followed by another. */
    bool is_short = load->options.absolute_indices && load->options.indices == PLINTH_INDICES_16;
    plinth_buffers *latest = after > 0 ? work->buffers[after - 1] : NULL;
    if (latest && (!is_short || latest->vertex_count + geometry->vertex_count <= UINT16_MAX)) {
        return latest;
    }
    plinth_buffers *buffers = pl_record(load, 1, sizeof *buffers);
    if (!buffers || !(load->options.layout ? pl_describe_given_layout(load, buffers)
                                           : pl_describe_default_layout(load, channels, buffers))) {
        return NULL;
    }
    buffers->index = work->buffers_count++;
    buffers->index_size = index_sizes[load->options.indices];
    work->channels[buffers->index] = channels;
    return work->buffers[buffers->index] = buffers;
}

/* A large range is cut into several tasks, and small ones share a task. */
static bool add_spans(packing *work, const pl_geometry *geometry, const uint32_t *indices,
                      pl_range range) {
    for (uint32_t done = 0, count = 0; done < range.count; done += count) {
        if (work->first_spans.count == 0 || work->last_task_size == ITEMS_PER_TASK) {
            work->last_task_size = 0;
            if (!PL_APPEND(work->load, &work->first_spans, work->spans.count)) {
                return false;
            }
        }
        count = PL_MIN(range.count - done, ITEMS_PER_TASK - work->last_task_size);
        work->last_task_size += count;
        span next = {.geometry = geometry,
                     .indices = indices ? indices + done : NULL,
                     .range = {range.first + done, count}};
        if (!PL_APPEND(work->load, &work->spans, next)) {
            return false;
        }
    }
    return true;
}

static bool place_indices(packing *work, const pl_geometry *geometry, const uint32_t *indices,
                          uint64_t count, uint32_t *first) {
    plinth_buffers *buffers = work->buffers[geometry->part->buffers->index];
    if (buffers->index_count + count > PL_MOST_INDICES) {
        return pl_fail_too_large(work->load, "indices", PL_MOST_INDICES);
    }
    *first = (uint32_t)buffers->index_count;
    buffers->index_count += (size_t)count;
    return add_spans(work, geometry, indices, (pl_range){*first, (uint32_t)count});
}

static bool place_lods(packing *work, const pl_geometry *geometry) {
    plinth_lod *lods = pl_list_lods(work->load, geometry->part, geometry->lod_count);
    if (!lods) {
        return false;
    }
    for (size_t i = 0; i < geometry->lod_count; i++) {
        const pl_lod *lod = &geometry->lods[i];
        lods[i] = (plinth_lod){.index_count = lod->index_count, .error = lod->error};
        if (!place_indices(work, geometry, lod->indices, lod->index_count, &lods[i].first_index)) {
            return false;
        }
    }
    return true;
}

static bool place_all_indices(packing *work, const pl_geometry *geometry) {
    plinth_part *part = geometry->part;
    if (part->buffers->index_size == 2 && geometry->vertex_count > UINT16_MAX) {
        return pl_fail(work->load, PLINTH_ERROR_LIMIT, pl_whole_model(work->load),
                       "a part has more than 65535 vertices; use 32-bit indices");
    }
    uint64_t adjacency_count = geometry->adjacency ? (uint64_t)2 * geometry->index_count : 0;
    part->index_count = geometry->index_count;
    part->adjacency_index_count = (uint32_t)adjacency_count;
    return place_indices(work, geometry, geometry->indices, part->index_count,
                         &part->first_index) &&
           (geometry->lod_count == 0 || place_lods(work, geometry)) &&
           (!geometry->adjacency || place_indices(work, geometry, geometry->adjacency,
                                                  adjacency_count, &part->first_adjacency_index));
}

static void place_meshlets(const pl_geometry *geometry, plinth_part *part) {
    const pl_meshlets *meshlets = &geometry->meshlets;
    uint32_t offset = part->first_vertex - part->base_vertex;
    for (size_t i = 0; offset > 0 && i < meshlets->vertex_count; i++) {
        meshlets->vertices[i] += offset;
    }
    part->meshlets = meshlets->items;
    part->meshlet_count = meshlets->count;
    part->meshlet_vertices = meshlets->vertices;
    part->meshlet_vertex_count = meshlets->vertex_count;
    part->meshlet_triangles = meshlets->triangles;
    part->meshlet_triangle_count = meshlets->count > 0 ? geometry->index_count / 3 : 0;
}

static bool place_part(packing *work, pl_geometry *geometry, plinth_part *part) {
    plinth_buffers *buffers = buffers_for(work, geometry);
    if (!buffers) {
        return false;
    }
    bool indexed = buffers->index_size > 0;
    uint32_t count = indexed ? geometry->vertex_count : geometry->index_count;
    if ((uint64_t)buffers->vertex_count + count > PL_MOST_VERTICES) {
        return pl_fail_too_large(work->load, "vertices", PL_MOST_VERTICES);
    }
    uint32_t first = (uint32_t)buffers->vertex_count;
    *part = (plinth_part){.buffers = buffers,
                          .material = geometry->material,
                          .topology = geometry->topology,
                          .base_vertex = work->load->options.absolute_indices ? 0 : first,
                          .first_vertex = first,
                          .vertex_count = count,
                          .bounds = pl_empty_bounds()};
    geometry->part = part;
    place_meshlets(geometry, part);
    buffers->vertex_count += count;
    return add_spans(work, geometry, NULL, (pl_range){0, count}) &&
           (!indexed || place_all_indices(work, geometry));
}

static void *allocate_output(pl_load *load, size_t count, size_t item_size) {
    void *block = pl_allocate(load, count, item_size);
    return block ? pl_keep(load, block, count * item_size) : NULL;
}

static bool allocate_buffers(pl_load *load, plinth_buffers *buffers) {
    for (size_t i = 0; i < buffers->stream_count; i++) {
        pl_set_stream(buffers, i,
                      allocate_output(load, buffers->vertex_count, buffers->streams[i]->stride));
    }
    if (buffers->index_size > 0) {
        buffers->indices = allocate_output(load, buffers->index_count, buffers->index_size);
    }
    return !pl_failed(load);
}

/* ---- Writing ------------------------------------------------------------------------------- */

static void write_indices(const plinth_part *part, const uint32_t *indices, pl_range range) {
    const plinth_buffers *buffers = part->buffers;
    uint32_t offset = part->first_vertex - part->base_vertex;
    size_t first = range.first, size = buffers->index_size;
    if (size == sizeof(uint32_t)) {
        uint32_t *wide = memcpy((uint32_t *)buffers->indices + first, indices, range.count * size);
        for (size_t i = 0; offset > 0 && i < range.count; i++) {
            wide[i] += offset;
        }
    } else {
        uint16_t *shorts = (uint16_t *)buffers->indices + first;
        for (size_t i = 0; i < range.count; i++) {
            shorts[i] = (uint16_t)(indices[i] + offset);
        }
    }
    pl_note_filled((void *)buffers->indices, first * size, (first + range.count) * size);
}

static bool write_spans(void *context, size_t task, uint32_t worker) {
    (void)worker;
    packing *work = context;
    size_t end =
        task + 1 < work->first_spans.count ? work->first_spans.items[task + 1] : work->spans.count;
    for (size_t i = work->first_spans.items[task]; i < end; i++) {
        span *next = &work->spans.items[i];
        if (next->indices) {
            write_indices(next->geometry->part, next->indices, next->range);
        } else {
            next->bounds =
                pl_write_vertices(work->load, next->geometry, next->range, work->clamped);
        }
    }
    return true;
}

/* ---- What was lost in rounding ------------------------------------------------------------- */

static bool fail_to_fit(pl_load *load, size_t attribute, float coordinate) {
    const pl_component_kind *kind = pl_component_kind_of(load->options.layout[attribute].type);
    pl_attribute_name name = pl_name_attribute(&load->options, attribute);
    return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                   "%s is %s, which holds %g to %g, but a coordinate is %g; use %s", name.text,
                   kind->name, kind->low, kind->high, coordinate,
                   kind->low < 0 ? "options.fit (--fit), a smaller scale or a wider type"
                                 : "a signed type with options.fit (--fit), or a wider type");
}

/* Rounding keeps the order of numbers, so the rounded bounds are those of the rounded positions. */
static bool round_bounds(pl_load *load, plinth_part *parts, size_t count) {
    for (size_t i = 0; i < 2 * count; i++) {
        plinth_bounds *bounds = &parts[i / 2].bounds;
        float misfit = pl_round_positions(load, i % 2 ? bounds->max : bounds->min, 1);
        if (misfit != 0) {
            return fail_to_fit(load, pl_place_of_positions(&load->options), misfit);
        }
    }
    return true;
}

static bool warn_of_overfull_vertices(pl_load *load, const pl_geometries *geometries) {
    pl_weight_room room = pl_weight_room_of(&load->options);
    uint64_t count = 0;
    for (size_t i = 0; i < geometries->count; i++) {
        count += pl_count_overfull_vertices(geometries->items[i], room);
    }
    return count == 0 ||
           pl_warn_times(
               load, "dropped-influences", pl_whole_model(load), count,
               "a vertex has more than the layout's %u joints, so the lightest are dropped",
               room.count);
}

static bool warn_of_clamping(packing *work) {
    pl_load *load = work->load;
    for (size_t i = 0; i < load->options.layout_count; i++) {
        const pl_component_kind *kind = pl_component_kind_of(load->options.layout[i].type);
        pl_attribute_name name = pl_name_attribute(&load->options, i);
        uint64_t count = atomic_load(&work->clamped[i]);
        if (count > 0 &&
            !pl_warn_times(
                load, "clamped-attribute", pl_whole_model(load), count,
                "%s is %s, so values were clamped to between %g and %g; use a wider type",
                name.text, kind->name, kind->low, kind->high)) {
            return false;
        }
    }
    return true;
}

/* ---- All of it ----------------------------------------------------------------------------- */

static bool fill_buffers(packing *work) {
    pl_load *load = work->load;
    for (size_t i = 0; i < work->buffers_count; i++) {
        if (!allocate_buffers(load, work->buffers[i])) {
            return false;
        }
    }
    size_t task_count = work->first_spans.count;
    if (!pl_run_tasks(load, pl_worker_count(load, task_count, 2), task_count, write_spans, work)) {
        return false;
    }
    for (size_t i = 0; i < work->spans.count; i++) {
        const span *written = &work->spans.items[i];
        if (!written->indices) {
            pl_include_bounds(&written->geometry->part->bounds, &written->bounds);
        }
    }
    return true;
}

bool pl_repack(pl_load *load, const pl_geometries *geometries, plinth_scene *scene) {
    size_t count = geometries->count;
    packing work = {.load = load,
                    .buffers = pl_record(load, count, sizeof(void *)),
                    .channels = pl_scratch_record(load, count, sizeof(uint32_t))};
    plinth_part *parts = pl_record(load, count, sizeof *parts);
    if (!work.buffers || !work.channels || !parts) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!place_part(&work, geometries->items[i], &parts[i])) {
            return false;
        }
    }
    scene->buffers = (const plinth_buffers *const *)work.buffers;
    scene->buffers_count = work.buffers_count;
    return fill_buffers(&work) &&
           (!load->options.layout || (round_bounds(load, parts, count) && warn_of_clamping(&work) &&
                                      warn_of_overfull_vertices(load, geometries)));
}
