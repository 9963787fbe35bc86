/* Every output byte is written once, straight to its final place. Index counts are known from the
 * start, so welding writes the indices as it goes. Vertex counts are known only after that, so the
 * vertices are gathered in a second pass. */
#include "mesh/buffers.h"

#include "base/math/bounds.h"
#include "mesh/complete.h"
#include "mesh/direct.h"
#include "mesh/outputs.h"
#include "mesh/pack.h"
#include "mesh/primitives.h"
#include "mesh/stitch.h"

#define KEY_BLOCK_SIZE ((size_t)2000 << 10)
#define KEY_STRIP_SIZE (4 * PL_LEAST_STRIP_SIZE)
/* With fewer corners for each worker, keys share pages with other blocks, so room is not free. */
#define SMALL_SHARE ((uint64_t)160 << 10)
#define VERTICES_PER_STEP 16384

typedef struct mesh_worker {
    pl_welder welder;
    pl_primitive_scratch scratch;
    PL_ARRAY(uint32_t *) key_blocks;
    uint32_t *key_room;
    size_t key_room_size;
    char padding[64]; /* keeps it off its neighbours' cache lines */
} mesh_worker;

typedef struct assembly {
    pl_load *load;
    pl_slices slices;
    pl_outputs outputs;
    mesh_worker *workers;
} assembly;

static size_t key_room_for(const pl_slice *slice) {
    return (size_t)slice->corner_count * pl_place_in_key(slice->keyed, PL_CHANNEL_COUNT);
}

static bool prepare_slice(assembly *work, pl_slice *slice) {
    slice->indices = slice->place_in_part ? slice[-1].indices + slice[-1].index_count
                                          : pl_output_of(&work->outputs, slice)->indices +
                                                slice->part->result->first_index;
    slice->keyed = pl_keyed_channels(slice->source, slice->part);
    bool keeps_corners = pl_output_of(&work->outputs, slice)->indices_are_corners;
    slice->spent_channels = slice->keyed & ~(uint32_t)(keeps_corners ? PL_BARE : 0);
    if (!slice->is_direct && slice->slices_in_part > 1) {
        slice->seam = pl_scratch_record(work->load, 1, sizeof *slice->seam);
    }
    return !pl_failed(work->load);
}

static void trim_source(const pl_source *source) {
    for (pl_channel_id id = 0; id < PL_CHANNEL_COUNT; id++) {
        const pl_channel *channel = &source->channels[id];
        pl_note_unused(channel->values,
                       (size_t)channel->count * pl_channel_width(id) * sizeof(float));
        pl_note_unused(channel->indices, (size_t)source->corner_count * sizeof(uint32_t));
    }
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

static void trim_keys(const mesh_worker *self) {
    if (self->key_room) {
        uint32_t *block = PL_LAST(&self->key_blocks);
        pl_note_unused(block, (size_t)(self->key_room - block) * sizeof *block);
    }
}

/* A slice needs room for a key for each corner, but uses far less. The next starts in the rest. */
static uint32_t *find_key_room(assembly *work, mesh_worker *self, const pl_slice *slice) {
    if (key_room_for(slice) > self->key_room_size) {
        trim_keys(self);
        uint64_t share = work->slices.corner_count / work->slices.worker_count;
        size_t usual = (size_t)PL_MIN(share * (share < SMALL_SHARE ? 1 : 3), KEY_BLOCK_SIZE);
        self->key_room_size = PL_MAX(key_room_for(slice), usual);
        self->key_room = pl_allocate(work->load, self->key_room_size, sizeof(uint32_t));
        if (!PL_APPEND(work->load, &self->key_blocks, self->key_room)) {
            return NULL;
        }
    }
    return self->key_room;
}

static bool weld_slice(void *context, pl_slice *slice, uint32_t worker) {
    assembly *work = context;
    mesh_worker *self = &work->workers[worker];
    if (slice->is_direct) {
        return pl_output_of(&work->outputs, slice)->indices_are_corners ||
               pl_write_primitives(work->load, slice, NULL, &self->scratch);
    }
    pl_welder *welder = slice->seam ? &slice->seam->welder : &self->welder;
    slice->keys = find_key_room(work, self, slice);
    if (!slice->keys ||
        !pl_weld_begin(work->load, welder, slice->source, slice->keyed, slice->corner_count,
                       slice->keys) ||
        !pl_write_primitives(work->load, slice, welder, &self->scratch)) {
        return false;
    }
    slice->key_block = PL_LAST(&self->key_blocks);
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
        mesh_worker *worker = &work->workers[i];
        pl_weld_release(work->load, &worker->welder);
        trim_keys(worker);
    }
    pl_note_peak_coming(work->load);
    return true;
}

/* Packs some of a slice's vertices, and gives back the memory of their keys. */
static void pack_step(pl_slice *slice, uint32_t first, float *out) {
    size_t key_size = pl_place_in_key(slice->keyed, PL_CHANNEL_COUNT);
    pl_slice step = *slice;
    step.first_vertex += first;
    step.vertex_count = PL_MIN(slice->vertex_count - first, VERTICES_PER_STEP);
    step.keys = slice->is_direct ? NULL : slice->keys + first * key_size;
    pl_pack_vertices(&step, out);
    pl_include_bounds(&slice->bounds, &step.bounds);
    if (step.keys) {
        size_t from = (size_t)(step.keys - slice->key_block);
        pl_note_spent(slice->key_block, from * sizeof(uint32_t),
                      (from + step.vertex_count * key_size) * sizeof(uint32_t), KEY_STRIP_SIZE);
    }
}

static bool pack_slice(void *context, pl_slice *slice, uint32_t worker) {
    (void)worker;
    assembly *work = context;
    const pl_output *to = pl_output_of(&work->outputs, slice);
    if (follows_seam(slice)) {
        pl_stitch(slice);
    }
    size_t first = (size_t)slice->part->result->base_vertex + slice->first_vertex;
    size_t floats_per_vertex = to->buffers->vertex_stride / sizeof(float);
    slice->bounds = pl_empty_bounds();
    for (uint32_t done = 0; done < slice->vertex_count; done += VERTICES_PER_STEP) {
        pack_step(slice, done,
                  to->vertices ? to->vertices + (first + done) * floats_per_vertex : NULL);
    }
    return true;
}

static bool pack_all(assembly *work) {
    if (!pl_for_each_slice(work->load, &work->slices, pack_slice, work)) {
        return false;
    }
    for (uint32_t i = 0; i < work->slices.worker_count; i++) {
        for (size_t block = 0; block < work->workers[i].key_blocks.count; block++) {
            pl_release(work->load, work->workers[i].key_blocks.items[block]);
        }
    }
    return true;
}

bool pl_build_buffers(pl_load *load, pl_source *const *sources, size_t source_count, bool are_final,
                      plinth_scene *scene) {
    float step = are_final ? 0.1F : 0.05F;
    pl_begin_stage(load, 0.6F, 0.6F + step);
    assembly work = {.load = load,
                     .outputs = {.load = load, .slices = &work.slices, .are_final = are_final}};
    for (size_t i = 0; i < source_count; i++) {
        if (sources[i]->interleaved ? !pl_begin_with_source(&work.outputs, sources[i])
                                    : !pl_complete_channels(load, sources[i])) {
            return false;
        }
        if (!sources[i]->interleaved) {
            trim_source(sources[i]);
        }
    }
    if (!pl_make_slices(load, sources, source_count, &work.slices) ||
        !pl_find_direct_parts(load, &work.slices)) {
        return false;
    }
    pl_begin_stage(load, 0.6F + step, 0.6F + 2.5F * step);
    if (!pl_make_index_buffers(&work.outputs) || !prepare_welding(&work) || !weld_all(&work)) {
        return false;
    }
    pl_release_corners(&work.outputs, sources, source_count);
    pl_begin_stage(load, 0.6F + 2.5F * step, are_final ? 1 : 0.8F);
    return pl_make_vertex_buffers(&work.outputs) && pack_all(&work) &&
           pl_publish_buffers(&work.outputs, scene);
}
