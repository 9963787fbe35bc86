/* The fast route. Most primitives are indexed lists that use each of their vertices, so their place
 * in the output is known from the JSON alone. They are read in batches that stay in cache, checked
 * there, and written once, to that place. One that turns out to need more is left to gather.c. */
#include "base/jobs.h"
#include "base/math/bounds.h"
#include "base/ranges.h"
#include "formats/gltf/geometry/primitive.h"
#include "formats/gltf/geometry/repair.h"
#include "mesh/complete.h"
#include "mesh/layout/describe.h"
#include "mesh/pack.h"

#define BATCH_BYTES ((uint32_t)64 << 10)
#define VERTICES_PER_BATCH (BATCH_BYTES / 16)
#define INDICES_PER_BATCH (BATCH_BYTES / 4)
#define WINDOW_BYTES ((uint32_t)128 << 10)
#define BYTES_PER_TASK ((uint32_t)1 << 20)

typedef struct streamed {
    pl_gltf_primitive *primitive;
    struct layout *layout;
    size_t first_mark;
    uint32_t checked_as; /* its own place in the list, or that of one with the same indices */
    bool has_fault;
} streamed;

/* The output for the primitives that have the same channels. */
typedef struct layout {
    uint32_t channels, width;
    uint32_t vertex_count, index_count;
    float *vertices;
    uint32_t *indices;
    pl_source *source;
} layout;

/* Some of one primitive's vertices, or of its indices, or of those of one of its levels. */
typedef struct segment {
    streamed *of;
    const pl_gltf_level *level;
    uint32_t level_offset; /* from the primitive's first index in the output */
    uint32_t first, count;
    bool is_indices, has_fault;
    plinth_bounds bounds;
} segment;

/* Bytes of a buffer that is not in memory. Zero holds none. */
typedef struct window {
    const pl_gltf_buffer *buffer;
    uint64_t start, end;
    uint64_t wanted; /* how many of them are of use */
} window;

typedef struct room {
    window held;
    char held_bytes[WINDOW_BYTES];
    char bytes[BATCH_BYTES];
    float values[]; /* a batch of each channel */
} room;

typedef struct stream {
    pl_load *load;
    PL_ARRAY(layout *) layouts;
    PL_ARRAY(streamed) list;
    PL_ARRAY(segment) segments;
    PL_ARRAY(size_t) task_ends;
    uint64_t size; /* of the output */
    size_t vertex_count, mark_count;
    uint32_t widest;
    atomic_uchar *marks; /* for each vertex, whether an index names it */
    room *rooms[PL_MAX_THREADS];
} stream;

/* ---- Planning ------------------------------------------------------------------------------ */

static bool is_plain(const pl_gltf_accessor *accessor) {
    return !accessor || (accessor->items.view && accessor->sparse_places.count == 0);
}

/* 0 if the primitive can't be streamed. */
static uint32_t streamable_channels(const pl_load *load, const pl_gltf_primitive *primitive) {
    if (primitive->repeats || primitive->draco || load->options.source_indices ||
        primitive->mesh->morph_count > 0 || !pl_gltf_is_list(primitive->mode) ||
        !is_plain(primitive->indices) ||
        pl_gltf_vertex_count(primitive) > pl_gltf_corner_count(primitive)) {
        return 0;
    }
    for (size_t i = PL_JOINTS; i < pl_gltf_attribute_count(primitive); i++) {
        if (primitive->attributes[i].accessor) {
            return 0; /* joints and custom values are gathered */
        }
    }
    for (uint32_t i = 0; i < primitive->level_count; i++) {
        if (!is_plain(primitive->levels[i].indices) || primitive->levels[i].error < 0) {
            return 0; /* measuring an error is a refining step */
        }
    }
    uint32_t channels = 0;
    for (pl_channel_id id = 0; id < PL_JOINTS; id++) {
        if (!is_plain(primitive->attributes[id].accessor)) {
            return 0;
        }
        channels |= primitive->attributes[id].accessor ? PL_CHANNEL_BIT(id) : 0;
    }
    plinth_topology topology = pl_gltf_topology(primitive->mode);
    return pl_is_complete(&load->options, channels, topology) ? channels : 0;
}

static layout *find_layout(stream *work, uint32_t channels) {
    for (size_t i = 0; i < work->layouts.count; i++) {
        if (work->layouts.items[i]->channels == channels) {
            return work->layouts.items[i];
        }
    }
    layout *added = pl_scratch_record(work->load, 1, sizeof *added);
    if (!added || !PL_APPEND(work->load, &work->layouts, added)) {
        return NULL;
    }
    *added = (layout){.channels = channels, .width = pl_vertex_width(channels)};
    work->widest = PL_MAX(work->widest, added->width);
    return added;
}

static bool want_if_compressed(pl_gltf_loader *loader, const pl_gltf_accessor *accessor) {
    return !accessor || accessor->items.view->meshopt.mode == PL_MESHOPT_NONE ||
           pl_gltf_want_view(loader, accessor->items.view);
}

/* Blender writes equal indices once. They are checked once too, and held in memory, since they lie
 * far from the vertices of all but their first user. */
static bool share_indices(const stream *work, pl_gltf_loader *loader, streamed *added) {
    const pl_gltf_primitive *primitive = added->primitive;
    pl_gltf_view *view = primitive->indices->items.view;
    if (view->first_indexed == 0) {
        view->first_indexed = added->checked_as + 1;
        return true;
    }
    const pl_gltf_primitive *first = work->list.items[view->first_indexed - 1].primitive;
    if (first->indices != primitive->indices) {
        return true;
    }
    if (first->placed.index_count == primitive->placed.index_count &&
        first->placed.vertex_count == primitive->placed.vertex_count) {
        added->checked_as = view->first_indexed - 1;
    }
    return view->size > WINDOW_BYTES || pl_gltf_want_view(loader, view);
}

static bool place(stream *work, pl_gltf_loader *loader, pl_gltf_primitive *primitive, layout *to) {
    plinth_part *part = &primitive->placed;
    *part = (plinth_part){.first_index = to->index_count,
                          .index_count = (uint32_t)pl_gltf_corner_count(primitive),
                          .base_vertex = to->vertex_count,
                          .vertex_count = pl_gltf_vertex_count(primitive),
                          .bounds = pl_empty_bounds()};
    if (part->vertex_count > PL_MOST_VERTICES - to->vertex_count) {
        return pl_fail_too_large(work->load, "vertices", PL_MOST_VERTICES);
    }
    streamed added = {.primitive = primitive,
                      .layout = to,
                      .first_mark = work->mark_count,
                      .checked_as = (uint32_t)work->list.count};
    if (primitive->indices && !share_indices(work, loader, &added)) {
        return false;
    }
    work->mark_count += added.checked_as == work->list.count ? part->vertex_count : 0;
    to->index_count += part->index_count + (uint32_t)pl_gltf_level_index_count(primitive);
    to->vertex_count += part->vertex_count;
    work->vertex_count += part->vertex_count;
    for (uint32_t left = to->channels; left; left &= left - 1) {
        want_if_compressed(loader, primitive->attributes[pl_lowest_bit(left)].accessor);
    }
    for (uint32_t i = 0; i < primitive->level_count; i++) {
        want_if_compressed(loader, primitive->levels[i].indices);
    }
    return want_if_compressed(loader, primitive->indices) &&
           PL_APPEND(work->load, &work->list, added);
}

static bool add_segments(stream *work, segment next, uint32_t count) {
    uint32_t item_size = (next.is_indices ? 1 : next.of->layout->width) * (uint32_t)sizeof(float);
    while (next.first < count) {
        next.count = PL_MIN(count - next.first, BYTES_PER_TASK / item_size);
        work->size += (uint64_t)next.count * item_size;
        if (!PL_APPEND(work->load, &work->segments, next)) {
            return false;
        }
        if (work->size >= (work->task_ends.count + 1) * (uint64_t)BYTES_PER_TASK &&
            !PL_APPEND(work->load, &work->task_ends, work->segments.count)) {
            return false;
        }
        next.first += next.count;
    }
    return true;
}

static bool add_all_segments(stream *work, streamed *of) {
    const pl_gltf_primitive *primitive = of->primitive;
    segment indices = {.of = of, .is_indices = true};
    uint32_t count = primitive->placed.index_count;
    bool done = add_segments(work, (segment){.of = of}, primitive->placed.vertex_count) &&
                add_segments(work, indices, count);
    for (uint32_t i = 0; done && i < primitive->level_count; i++) {
        indices.level = &primitive->levels[i];
        indices.level_offset += count;
        count = indices.level->index_count;
        done = add_segments(work, indices, count);
    }
    return done;
}

/* NULL for a primitive that has no indices. */
static const pl_gltf_accessor *indices_of(const segment *self) {
    return self->level ? self->level->indices : self->of->primitive->indices;
}

static bool plan(stream *work, pl_gltf_loader *loader, pl_gltf_primitives *primitives) {
    if (!PL_RESERVE(work->load, &work->list, primitives->count) ||
        !PL_RESERVE(work->load, &work->segments, 2 * primitives->count)) {
        return false;
    }
    for (size_t i = 0; i < primitives->count; i++) {
        uint32_t channels = streamable_channels(work->load, &primitives->items[i]);
        layout *to = channels ? find_layout(work, channels) : NULL;
        if (channels && !(to && place(work, loader, &primitives->items[i], to))) {
            return false;
        }
    }
    for (size_t i = 0; i < work->list.count; i++) {
        if (!add_all_segments(work, &work->list.items[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < work->layouts.count; i++) {
        layout *to = work->layouts.items[i];
        to->vertices = pl_allocate(work->load, to->vertex_count, to->width * sizeof(float));
        to->indices = pl_allocate(work->load, to->index_count, sizeof(uint32_t));
    }
    work->marks = pl_allocate_zeroed(work->load, work->mark_count, sizeof *work->marks);
    return PL_APPEND(work->load, &work->task_ends, work->segments.count) && !pl_failed(work->load);
}

/* ---- Reading ahead ------------------------------------------------------------------------- */

static bool widen_window(window *to, const pl_gltf_items *items, pl_range range) {
    const pl_gltf_view *view = items->view;
    uint64_t start = view->offset + items->offset + (uint64_t)range.first * items->stride;
    uint64_t size = pl_gltf_extent(items, range.count);
    if (view->bytes || view->buffer->bytes) {
        return true;
    }
    if (to->buffer && to->buffer != view->buffer) {
        return false;
    }
    *to = (window){view->buffer, to->buffer ? PL_MIN(to->start, start) : start,
                   PL_MAX(to->end, start + size), to->wanted + size};
    return to->end - to->start <= WINDOW_BYTES;
}

static bool include_segment(window *to, const segment *self) {
    const pl_gltf_primitive *primitive = self->of->primitive;
    pl_range range = {self->first, self->count};
    if (self->is_indices) {
        return !indices_of(self) || widen_window(to, &indices_of(self)->items, range);
    }
    bool fits = true;
    for (uint32_t left = self->of->layout->channels; fits && left; left &= left - 1) {
        fits = widen_window(to, &primitive->attributes[pl_lowest_bit(left)].accessor->items, range);
    }
    return fits;
}

/* A read costs more than a small accessor's bytes, so segments that lie together share one. Returns
 * how many segments need no further call, or 0 if the load failed. */
static size_t read_ahead(pl_load *load, const segment *segments, size_t count, room *room) {
    window best = {0};
    size_t taken = 0;
    for (window wider = best; taken < count && include_segment(&wider, &segments[taken]); taken++) {
        best = wider;
    }
    size_t size = (size_t)(best.end - best.start);
    room->held = size <= 2 * best.wanted ? best : (window){0};
    const pl_gltf_buffer *from = room->held.buffer;
    return !from ||
                   pl_file_read(load, &from->file, from->start + best.start, room->held_bytes, size)
               ? PL_MAX(taken, 1)
               : 0;
}

/* Some of a view's bytes, or NULL if they are not all in the window. */
static void *find_held(const pl_gltf_view *view, uint64_t offset, size_t size, room *room) {
    const window *held = &room->held;
    uint64_t start = view->offset + offset;
    bool is_held = !view->bytes && view->buffer == held->buffer && start >= held->start &&
                   start + size <= held->end;
    return is_held ? room->held_bytes + (start - held->start) : NULL;
}

/* As pl_gltf_fetch, but it looks in the window first. */
static const char *fetch(pl_load *load, const pl_gltf_view *view, uint64_t offset, size_t size,
                         room *room, void *spare) {
    const char *held = find_held(view, offset, size, room);
    return held ? held : pl_gltf_fetch(load, view, offset, size, spare);
}

/* ---- Reading ------------------------------------------------------------------------------- */

/* Reads items as `width` floats each or, if that is 0, as indices. Those that the file stores in
 * that very form go straight to `out`. */
static bool read_items(pl_load *load, const pl_gltf_items *items, pl_range range, uint32_t width,
                       room *room, void *out) {
    bool is_same = items->component == (width ? PL_GLTF_FLOAT : PL_GLTF_UINT32) &&
                   items->width == PL_MAX(width, 1) && items->stride == pl_gltf_item_size(items);
    for (uint32_t count; range.count > 0; range.first += count, range.count -= count) {
        count = PL_MIN(range.count, BATCH_BYTES / PL_MAX(items->stride, 1));
        const char *bytes =
            fetch(load, items->view, items->offset + (uint64_t)range.first * items->stride,
                  (size_t)pl_gltf_extent(items, count), room, is_same ? out : room->bytes);
        if (!bytes) {
            return false;
        }
        if (bytes != out && width > 0) {
            pl_gltf_convert_floats(items, bytes, (pl_gltf_pick){.count = count}, width, out);
        } else if (bytes != out) {
            pl_gltf_convert_indices(items, bytes, count, out);
        }
        out = (char *)out + (size_t)count * PL_MAX(width, 1) * sizeof(float);
    }
    return true;
}

/* Positions and uvs that lie in the window as sound floats are taken from there. Otherwise NULL. */
static float *find_held_values(const pl_load *load, const pl_gltf_items *items, pl_channel_id id,
                               pl_range batch, room *room) {
    size_t size = pl_channel_width(id) * sizeof(float);
    bool may_serve = (id == PL_POSITIONS || pl_kind_of(id)->semantic == PLINTH_UV) &&
                     items->component == PL_GLTF_FLOAT && items->stride == size;
    uint64_t offset = items->offset + (uint64_t)batch.first * size;
    void *held = may_serve ? find_held(items->view, offset, batch.count * size, room) : NULL;
    bool serves = held && (uintptr_t)held % sizeof(float) == 0 &&
                  pl_gltf_are_finite(load->cpu, held, (size_t)batch.count * pl_channel_width(id));
    return serves ? held : NULL;
}

static bool stream_vertices(stream *work, segment *self, pl_range batch, room *room) {
    const pl_gltf_primitive *primitive = self->of->primitive;
    const layout *to = self->of->layout;
    pl_channel channels[PL_CHANNEL_COUNT];
    float *values = room->values;
    for (uint32_t left = to->channels; left; left &= left - 1) {
        pl_channel_id id = pl_lowest_bit(left);
        const pl_gltf_items *items = &primitive->attributes[id].accessor->items;
        channels[id].values = find_held_values(work->load, items, id, batch, room);
        if (channels[id].values) {
            continue;
        }
        if (!read_items(work->load, items, batch, pl_channel_width(id), room, values)) {
            return false;
        }
        self->has_fault |= pl_gltf_repair(work->load->cpu, id, values, batch.count) > 0;
        channels[id].values = values;
        values += (size_t)batch.count * pl_channel_width(id);
    }
    size_t first = ((size_t)primitive->placed.base_vertex + batch.first) * to->width;
    size_t end = first + (size_t)batch.count * to->width;
    pl_note_filled(to->vertices, first * sizeof(float), end * sizeof(float));
    plinth_bounds bounds = pl_interleave(channels, to->channels, batch.count, to->vertices + first);
    pl_include_bounds(&self->bounds, &bounds);
    return true;
}

static bool are_in_range(const uint32_t *indices, size_t count, uint32_t vertex_count) {
    uint32_t any_outside = 0;
    for (size_t i = 0; i < count; i++) {
        any_outside |= indices[i] >= vertex_count;
    }
    return !any_outside;
}

static bool mark_vertices(const uint32_t *indices, size_t count, uint32_t vertex_count,
                          atomic_uchar *marks) {
    if (!are_in_range(indices, count, vertex_count)) {
        return false;
    }
    PL_UNROLLED
    for (size_t i = 0; i < count; i++) {
        atomic_store_explicit(&marks[indices[i]], 1, memory_order_relaxed);
    }
    return true;
}

static bool stream_indices(stream *work, segment *self, pl_range batch, room *room) {
    const pl_gltf_primitive *primitive = self->of->primitive;
    size_t first = (size_t)primitive->placed.first_index + self->level_offset + batch.first;
    uint32_t *all = self->of->layout->indices;
    pl_note_filled(all, first * sizeof *all, (first + batch.count) * sizeof *all);
    if (!indices_of(self)) {
        for (uint32_t i = 0; i < batch.count; i++) {
            all[first + i] = batch.first + i;
        }
    } else if (!read_items(work->load, &indices_of(self)->items, batch, 0, room, all + first)) {
        return false;
    }
    if (self->level) {
        self->has_fault |= !are_in_range(all + first, batch.count, primitive->placed.vertex_count);
        return true;
    }
    self->has_fault |= &work->list.items[self->of->checked_as] == self->of &&
                       !mark_vertices(all + first, batch.count, primitive->placed.vertex_count,
                                      work->marks + self->of->first_mark);
    return true;
}

static bool stream_segment(stream *work, segment *self, room *room) {
    uint32_t most = self->is_indices ? INDICES_PER_BATCH : VERTICES_PER_BATCH;
    self->bounds = pl_empty_bounds();
    for (uint32_t done = 0; done < self->count; done += most) {
        pl_range batch = {self->first + done, PL_MIN(most, self->count - done)};
        if (!(self->is_indices ? stream_indices : stream_vertices)(work, self, batch, room)) {
            return false;
        }
    }
    return true;
}

static bool run_task(void *context, size_t task, uint32_t worker) {
    stream *work = context;
    size_t floats = PL_MIN(work->vertex_count, VERTICES_PER_BATCH) * work->widest;
    if (!work->rooms[worker]) {
        work->rooms[worker] = pl_allocate(work->load, 1, sizeof(room) + floats * sizeof(float));
    }
    const size_t *ends = work->task_ends.items;
    bool done = work->rooms[worker] != NULL;
    for (size_t i = task > 0 ? ends[task - 1] : 0, ahead = 0; done && i < ends[task];
         i++, ahead--) {
        segment *next = &work->segments.items[i];
        if (ahead == 0) {
            ahead = read_ahead(work->load, next, ends[task] - i, work->rooms[worker]);
        }
        done = ahead > 0 && stream_segment(work, next, work->rooms[worker]);
    }
    return done;
}

/* ---- Handing over -------------------------------------------------------------------------- */

/* Closes the gap that the primitives with faults have left before this one. */
static void move_down(layout *to, pl_gltf_primitive *primitive) {
    plinth_part *part = &primitive->placed;
    uint32_t index_count = part->index_count + (uint32_t)pl_gltf_level_index_count(primitive);
    if (part->first_index != to->index_count) {
        size_t width = to->width;
        memmove(to->indices + to->index_count, to->indices + part->first_index,
                index_count * sizeof(uint32_t));
        memmove(to->vertices + to->vertex_count * width, to->vertices + part->base_vertex * width,
                part->vertex_count * width * sizeof(float));
        part->first_index = to->index_count;
        part->base_vertex = to->vertex_count;
    }
    to->index_count += index_count;
    to->vertex_count += part->vertex_count;
}

static void keep_sound_primitives(stream *work) {
    for (size_t i = 0; i < work->segments.count; i++) {
        const segment *done = &work->segments.items[i];
        done->of->has_fault |= done->has_fault;
        pl_include_bounds(&done->of->primitive->placed.bounds, &done->bounds);
    }
    for (size_t i = 0; i < work->layouts.count; i++) {
        work->layouts.items[i]->vertex_count = work->layouts.items[i]->index_count = 0;
    }
    for (size_t i = 0; i < work->list.count; i++) {
        streamed *self = &work->list.items[i];
        plinth_part *part = &self->primitive->placed;
        const void *marks = (const void *)(work->marks + self->first_mark);
        self->has_fault |= self->checked_as < i
                               ? work->list.items[self->checked_as].has_fault
                               : memchr(marks, 0, part->vertex_count * sizeof *work->marks) != NULL;
        if (!self->has_fault) {
            move_down(self->layout, self->primitive);
        }
    }
}

static bool make_sources(stream *work, pl_builder *builder) {
    for (size_t i = 0; i < work->layouts.count; i++) {
        layout *from = work->layouts.items[i];
        if (from->vertex_count == 0) {
            pl_release(work->load, from->vertices);
            pl_release(work->load, from->indices);
            continue;
        }
        from->source = pl_add_source(builder);
        if (!from->source) {
            return false;
        }
        pl_set_interleaved(from->source, from->channels, from->vertices, from->vertex_count,
                           from->indices);
    }
    for (size_t i = 0; i < work->list.count; i++) {
        const streamed *self = &work->list.items[i];
        self->primitive->source = self->has_fault ? NULL : self->layout->source;
    }
    return true;
}

bool pl_gltf_stream(pl_builder *builder, pl_gltf_loader *loader, pl_gltf_primitives *primitives) {
    pl_load *load = builder->load;
    stream work = {.load = load};
    if (!plan(&work, loader, primitives) || !pl_gltf_load_views(loader)) {
        return false;
    }
    uint32_t workers = pl_worker_count(load, work.size, BYTES_PER_TASK);
    if (!pl_run_tasks(load, workers, work.task_ends.count, run_task, &work)) {
        return false;
    }
    keep_sound_primitives(&work);
    for (uint32_t i = 0; i < workers; i++) {
        pl_release(load, work.rooms[i]);
    }
    pl_release(load, (void *)work.marks);
    pl_release(load, work.segments.items);
    return make_sources(&work, builder);
}
