/* Every output byte is written once, straight to its final place. Index counts are known from the
 * start, so welding writes the indices as it goes. Vertex counts are known only after that, so the
 * vertices are gathered in a second pass. */
#include "mesh/buffers.h"

#include "base/diagnostics.h"
#include "mesh/bounds.h"
#include "mesh/channels.h"
#include "mesh/direct.h"
#include "mesh/pack.h"
#include "mesh/primitives.h"
#include "mesh/stitch.h"

/* Graphics APIs take the base vertex as a signed number. */
#define MOST_VERTICES INT32_MAX
#define MOST_INDICES UINT32_MAX
#define KEY_BLOCK_SIZE ((size_t)2000 << 10)

/* The buffers of one vertex layout, while they are written. */
typedef struct layout {
    plinth_buffers *buffers;
    uint32_t *indices;
    float *vertices;           /* NULL if the source's positions became the vertex buffer */
    const pl_slice *only_part; /* its first slice, if there is just one and that is direct */
    bool indices_are_corners;
} layout;

typedef struct mesh_worker {
    pl_welder welder;
    pl_primitive_scratch scratch;
    uint32_t *key_room;
    size_t key_room_size;
    char padding[64]; /* keeps it off its neighbours' cache lines */
} mesh_worker;

typedef struct assembly {
    pl_load *load;
    pl_slices slices;
    layout layouts[1 << PL_CHANNEL_COUNT]; /* by their channels */
    size_t layout_count;
    mesh_worker *workers;
} assembly;

static bool fail_too_large(pl_load *load, const char *what, unsigned most) {
    return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                   "the model needs more than %u %s in one buffer; split it", most, what);
}

static layout *layout_of(assembly *work, const pl_slice *slice) {
    return &work->layouts[slice->part->channels];
}

static bool begin_layout(assembly *work, const pl_slice *slice) {
    layout *to = layout_of(work, slice);
    to->buffers = pl_record(work->load, 1, sizeof *to->buffers);
    if (!to->buffers) {
        return false;
    }
    *to->buffers = (plinth_buffers){.index = work->layout_count++, .index_size = sizeof(uint32_t)};
    to->only_part = slice->is_direct ? slice : NULL;
    to->indices_are_corners = true;
    return pl_describe_layout(work->load, slice->part->channels, to->buffers);
}

static bool place_indices(assembly *work, pl_slice *slice) {
    layout *to = layout_of(work, slice);
    if (!to->buffers && !begin_layout(work, slice)) {
        return false;
    }
    uint64_t count = pl_count_indices(slice);
    if (count > MOST_INDICES - to->buffers->index_count) {
        return fail_too_large(work->load, "indices", MOST_INDICES);
    }
    if (to->only_part && to->only_part->part != slice->part) {
        to->only_part = NULL;
    }
    /* Cutting up a polygon or a polyline always adds indices. */
    to->indices_are_corners &= to->only_part && count == slice->corner_count;

    plinth_part *part = slice->part->result;
    if (slice->place_in_part == 0) {
        part->buffers = to->buffers;
        part->first_index = (uint32_t)to->buffers->index_count;
    }
    slice->index_count = (uint32_t)count;
    part->index_count += slice->index_count;
    to->buffers->index_count += slice->index_count;
    return true;
}

/* Hands the scene a source's array, which the source no longer has afterwards. */
static bool adopt_corners(pl_load *load, const layout *to) {
    pl_channel *positions = &to->only_part->source->channels[PL_POSITIONS];
    to->buffers->indices =
        pl_keep(load, positions->indices, to->buffers->index_count * sizeof(uint32_t));
    positions->indices = NULL;
    return to->buffers->indices != NULL;
}

static bool adopt_positions(pl_load *load, const layout *to) {
    pl_channel *positions = &to->only_part->source->channels[PL_POSITIONS];
    positions->values =
        pl_keep(load, positions->values, positions->count * to->buffers->vertex_stride);
    to->buffers->vertices = positions->values;
    return positions->values != NULL;
}

static void *allocate_for_scene(pl_load *load, size_t count, size_t item_size) {
    void *block = pl_allocate(load, count, item_size);
    return block ? pl_keep(load, block, count * item_size) : NULL;
}

static bool make_index_buffers(assembly *work) {
    for (size_t i = 0; i < work->slices.list.count; i++) {
        if (!place_indices(work, &work->slices.list.items[i])) {
            return false;
        }
    }
    for (layout *to = work->layouts; to < work->layouts + PL_COUNT_OF(work->layouts); to++) {
        if (to->buffers && to->indices_are_corners) {
            adopt_corners(work->load, to);
        } else if (to->buffers) {
            to->indices =
                allocate_for_scene(work->load, to->buffers->index_count, sizeof(uint32_t));
            to->buffers->indices = to->indices;
        }
    }
    return !pl_failed(work->load);
}

static size_t key_room_for(const pl_slice *slice) {
    return (size_t)slice->corner_count * pl_place_in_key(slice->keyed, PL_CHANNEL_COUNT);
}

static bool prepare_slice(assembly *work, pl_slice *slice) {
    uint32_t *indices = layout_of(work, slice)->indices;
    if (indices) {
        slice->indices = slice->place_in_part ? slice[-1].indices + slice[-1].index_count
                                              : indices + slice->part->result->first_index;
    }
    slice->keyed = pl_keyed_channels(slice->source, slice->part);
    if (!slice->is_direct && slice->slices_in_part > 1) {
        slice->seam = pl_scratch_record(work->load, 1, sizeof *slice->seam);
    }
    return !pl_failed(work->load);
}

static bool prepare_welding(assembly *work) {
    work->workers = pl_scratch_record(work->load, work->slices.worker_count, sizeof(mesh_worker));
    for (size_t i = 0; i < work->slices.list.count; i++) {
        if (!prepare_slice(work, &work->slices.list.items[i])) {
            return false;
        }
    }
    return work->workers != NULL;
}

/* A slice needs room for a key for each corner, but uses far less. The next starts in the rest. */
static uint32_t *find_key_room(assembly *work, mesh_worker *self, const pl_slice *slice) {
    if (key_room_for(slice) > self->key_room_size) {
        size_t usual = (size_t)PL_MIN(work->slices.corner_count * 3, KEY_BLOCK_SIZE);
        self->key_room_size = PL_MAX(key_room_for(slice), usual);
        self->key_room = pl_allocate(work->load, self->key_room_size, sizeof(uint32_t));
    }
    return self->key_room;
}

static bool weld_slice(void *context, pl_slice *slice, uint32_t worker) {
    assembly *work = context;
    mesh_worker *self = &work->workers[worker];
    if (slice->is_direct) {
        return !slice->indices || pl_write_primitives(work->load, slice, NULL, &self->scratch);
    }
    pl_welder *welder = slice->seam ? &slice->seam->welder : &self->welder;
    slice->keys = find_key_room(work, self, slice);
    if (!slice->keys ||
        !pl_weld_begin(work->load, welder, slice->source, slice->keyed, slice->corner_count,
                       slice->keys) ||
        !pl_write_primitives(work->load, slice, welder, &self->scratch)) {
        return false;
    }
    slice->vertex_count = welder->vertex_count;
    size_t used = (size_t)slice->vertex_count * pl_place_in_key(slice->keyed, PL_CHANNEL_COUNT);
    self->key_room += used;
    self->key_room_size -= used;
    return true;
}

static bool follows_seam(const pl_slice *slice) {
    return slice->seam && slice->place_in_part > 0;
}

static bool find_owners(void *context, pl_slice *slice, uint32_t worker) {
    (void)worker;
    return !follows_seam(slice) || pl_find_owners(((assembly *)context)->load, slice);
}

static bool weld_all(assembly *work) {
    bool has_seams = false;
    for (size_t i = 0; i < work->slices.list.count; i++) {
        has_seams |= work->slices.list.items[i].seam != NULL;
    }
    if (!pl_for_each_slice(work->load, &work->slices, weld_slice, work) ||
        (has_seams && !pl_for_each_slice(work->load, &work->slices, find_owners, work))) {
        return false;
    }
    for (size_t i = 0; i < work->slices.list.count; i++) {
        if (work->slices.list.items[i].seam) {
            pl_weld_release(work->load, &work->slices.list.items[i].seam->welder);
        }
    }
    for (uint32_t i = 0; i < work->slices.worker_count; i++) {
        pl_weld_release(work->load, &work->workers[i].welder);
    }
    return true;
}

static bool place_vertices(assembly *work, pl_slice *slice) {
    plinth_buffers *buffers = layout_of(work, slice)->buffers;
    plinth_part *part = slice->part->result;
    if (slice->vertex_count > MOST_VERTICES - buffers->vertex_count) {
        return fail_too_large(work->load, "vertices", MOST_VERTICES);
    }
    if (slice->place_in_part == 0) {
        part->base_vertex = (uint32_t)buffers->vertex_count;
    }
    slice->first_vertex = part->vertex_count;
    part->vertex_count += slice->vertex_count;
    buffers->vertex_count += slice->vertex_count;
    return true;
}

static bool make_vertex_buffers(assembly *work) {
    for (size_t i = 0; i < work->slices.list.count; i++) {
        if (!place_vertices(work, &work->slices.list.items[i])) {
            return false;
        }
    }
    for (layout *to = work->layouts; to < work->layouts + PL_COUNT_OF(work->layouts); to++) {
        if (to->only_part && to->buffers->attribute_count == 1) {
            adopt_positions(work->load, to);
        } else if (to->buffers) {
            to->vertices = allocate_for_scene(work->load, to->buffers->vertex_count,
                                              to->buffers->vertex_stride);
            to->buffers->vertices = to->vertices;
        }
    }
    return !pl_failed(work->load);
}

static bool pack_slice(void *context, pl_slice *slice, uint32_t worker) {
    (void)worker;
    assembly *work = context;
    const layout *to = layout_of(work, slice);
    if (follows_seam(slice) && !pl_stitch(work->load, slice)) {
        return false;
    }
    size_t first = (size_t)slice->part->result->base_vertex + slice->first_vertex;
    size_t floats_per_vertex = to->buffers->vertex_stride / sizeof(float);
    pl_pack_vertices(slice, to->vertices ? to->vertices + first * floats_per_vertex : NULL);
    return true;
}

static bool publish(assembly *work, plinth_scene *scene) {
    for (size_t i = 0; i < work->slices.list.count; i++) {
        const pl_slice *slice = &work->slices.list.items[i];
        plinth_bounds *bounds = &slice->part->result->bounds;
        *bounds = slice->place_in_part == 0 ? pl_empty_bounds() : *bounds;
        pl_include_bounds(bounds, &slice->bounds);
    }
    const plinth_buffers **list = pl_record(work->load, work->layout_count, sizeof(void *));
    for (size_t i = 0; list && i < PL_COUNT_OF(work->layouts); i++) {
        if (work->layouts[i].buffers) {
            list[work->layouts[i].buffers->index] = work->layouts[i].buffers;
        }
    }
    scene->buffers = list;
    scene->buffers_count = work->layout_count;
    return list != NULL;
}

bool pl_build_buffers(pl_load *load, pl_source *const *sources, size_t source_count,
                      plinth_scene *scene) {
    pl_begin_stage(load, 0.6F, 0.7F);
    for (size_t i = 0; i < source_count; i++) {
        if (!pl_complete_channels(load, sources[i])) {
            return false;
        }
    }
    assembly work = {.load = load};
    if (!pl_make_slices(load, sources, source_count, &work.slices) ||
        !pl_find_direct_parts(load, &work.slices)) {
        return false;
    }
    pl_begin_stage(load, 0.7F, 0.85F);
    if (!make_index_buffers(&work) || !prepare_welding(&work) || !weld_all(&work)) {
        return false;
    }
    for (size_t i = 0; i < source_count; i++) {
        pl_release_indices(load, sources[i]);
    }
    pl_begin_stage(load, 0.85F, 1);
    return make_vertex_buffers(&work) && pl_for_each_slice(load, &work.slices, pack_slice, &work) &&
           publish(&work, scene);
}
