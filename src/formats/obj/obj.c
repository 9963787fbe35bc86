#include "formats/obj/obj.h"

#include "base/diagnostics.h"
#include "base/jobs.h"
#include "formats/obj/ending.h"
#include "formats/obj/model.h"
#include "scene/origin.h"
#include "text/words.h"

#include <math.h>

/* A thread, with its buffers, takes about as long to start and end as this many take to read. */
#define CHUNKS_PER_WORKER 5

/* A chunk between being parsed and being stored. The padding keeps threads off each other's cache
 * lines. */
typedef struct chunk_slot {
    pl_obj_chunk chunk;
    size_t index;
    bool is_full;
    char padding[64];
} chunk_slot;

/* With two slots, a thread whose chunk must wait for its turn can parse the next meanwhile. */
typedef struct obj_worker {
    pl_obj_findings findings;
    chunk_slot slots[2];
} obj_worker;

typedef struct obj_reader {
    pl_obj_model model;
    obj_worker *workers;
    uint32_t worker_count;
    _Atomic(const pl_obj_chunk *) *parsed; /* for each chunk of the file, or NULL until then */
    pl_lock placing;
    atomic_size_t turn; /* the chunk to be placed next */
} obj_reader;

/* Whichever thread comes by places all the chunks whose turn it is. */
static void place_chunks(obj_reader *reader) {
    if (!atomic_load(&reader->parsed[atomic_load(&reader->turn)]) ||
        !pl_lock_try(&reader->placing)) {
        return;
    }
    for (size_t turn = atomic_load(&reader->turn); !pl_failed(reader->model.load);) {
        const pl_obj_chunk *next = atomic_load(&reader->parsed[turn]);
        if (!next || !pl_obj_place_chunk(&reader->model, next, turn)) {
            break;
        }
        atomic_store(&reader->turn, ++turn);
    }
    pl_lock_give(&reader->placing);
}

static void note_stored(const pl_channel *arrays, const pl_obj_counts *before,
                        const pl_obj_counts *after) {
    for (pl_channel_id id = 0; id < PL_OBJ_LIST_COUNT; id++) {
        size_t size = pl_channel_width(id) * sizeof(float);
        if (arrays[id].values) {
            pl_note_filled(arrays[id].values, before->values[id] * size, after->values[id] * size);
        }
        if (arrays[id].indices) {
            pl_note_filled(arrays[id].indices, before->corners * sizeof(uint32_t),
                           after->corners * sizeof(uint32_t));
        }
    }
}

static void store_if_placed(obj_reader *reader, obj_worker *self, chunk_slot *slot) {
    pl_obj_model *model = &reader->model;
    if (!slot->is_full || slot->index >= atomic_load(&reader->turn)) {
        return;
    }
    pl_channel arrays[PL_COLORS + 1];
    pl_lock_take(&model->moving);
    memcpy(arrays, model->source->channels, sizeof arrays);
    atomic_fetch_add(&model->storing, 1);
    pl_lock_give(&model->moving);
    const pl_obj_counts *before = &model->counts_before[slot->index];
    if (!pl_failed(model->load)) {
        pl_obj_store_chunk(arrays, &slot->chunk, *before, &self->findings);
        if (reader->worker_count > 1) {
            note_stored(arrays, before, before + 1);
        }
    }
    atomic_fetch_sub(&model->storing, 1);
    slot->is_full = false;
}

static void catch_up(obj_reader *reader, obj_worker *self) {
    place_chunks(reader);
    store_if_placed(reader, self, &self->slots[0]);
    store_if_placed(reader, self, &self->slots[1]);
}

/* Leaves the worker with a free slot. */
static bool read_chunk(void *context, size_t index, uint32_t worker) {
    obj_reader *reader = context;
    obj_worker *self = &reader->workers[worker];
    chunk_slot *slot = &self->slots[self->slots[0].is_full];
    if (!pl_obj_load_chunk(&slot->chunk, reader->model.file, index)) {
        return false;
    }
    slot->index = index;
    slot->is_full = true;
    atomic_store(&reader->parsed[index], &slot->chunk);
    for (uint32_t attempts = 0; !pl_failed(reader->model.load); pl_wait_a_moment(&attempts)) {
        catch_up(reader, self);
        if (!self->slots[0].is_full || !self->slots[1].is_full) {
            return true;
        }
    }
    return false;
}

/* Reads the chunk again, for its positions alone, now relative to the chunk's origin. */
static bool move_positions(void *context, size_t index, uint32_t worker) {
    obj_reader *reader = context;
    const pl_obj_model *model = &reader->model;
    pl_obj_chunk *chunk = &reader->workers[worker].slots[0].chunk;
    size_t next = model->counts_before[index].values[PL_POSITIONS];
    size_t end = model->counts_before[index + 1].values[PL_POSITIONS];
    if (next == end || !pl_obj_load_chunk(chunk, model->file, index)) {
        return next == end;
    }
    float *positions = model->source->channels[PL_POSITIONS].values;
    for (size_t i = 0; i < chunk->statements.count; i++) {
        const pl_obj_statement *rows = &chunk->statements.items[i];
        for (size_t row = 0; rows->kind == PL_OBJ_POSITIONS && row < rows->row_count;
             row++, next++) {
            const float *moved = chunk->floats.items + rows->first_number + row * rows->row_size;
            if (next < end && !isnan(moved[0])) {
                memcpy(positions + 3 * next, moved, 3 * sizeof(float));
            }
        }
    }
    return next == end || pl_fail(model->load, PLINTH_ERROR_FILE, pl_whole_model(model->load),
                                  "the file changed while it was read");
}

static bool for_each_chunk(obj_reader *reader, pl_task_fn *task, const double *origin) {
    pl_load *load = reader->model.load;
    for (uint32_t i = 0; i < reader->worker_count; i++) {
        chunk_slot *slots = reader->workers[i].slots;
        slots[0].chunk = slots[1].chunk = (pl_obj_chunk){.load = load, .origin = origin};
    }
    bool done = pl_run_tasks(load, reader->worker_count, reader->model.chunk_count, task, reader);
    for (uint32_t i = 0; done && i < reader->worker_count; i++) {
        catch_up(reader, &reader->workers[i]);
    }
    for (uint32_t i = 0; i < reader->worker_count; i++) {
        pl_obj_release_chunk(&reader->workers[i].slots[0].chunk);
        pl_obj_release_chunk(&reader->workers[i].slots[1].chunk);
    }
    return !pl_failed(load);
}

static pl_obj_findings gather_findings(const obj_reader *reader) {
    pl_obj_findings all = {0};
    for (uint32_t i = 0; i < reader->worker_count; i++) {
        const pl_obj_findings *own = &reader->workers[i].findings;
        for (int list = 0; list < PL_OBJ_LIST_COUNT; list++) {
            all.index_ends[list] = PL_MAX(all.index_ends[list], own->index_ends[list]);
        }
        all.has_unusable_normals |= own->has_unusable_normals;
        all.brightest_color = PL_MAX(all.brightest_color, own->brightest_color);
    }
    return all;
}

static bool index_in_order(pl_obj_model *model, pl_channel_id list) {
    pl_channel *channel = &model->source->channels[list];
    channel->indices = pl_allocate(model->load, channel->count, sizeof(uint32_t));
    for (uint32_t i = 0; channel->indices && i < channel->count; i++) {
        channel->indices[i] = i;
    }
    return channel->indices &&
           pl_add_range(model->load, &model->indexed[list], (pl_range){0, channel->count});
}

/* In a file of nothing but vertices, each is a point. Lists of the same length belong together. */
static bool make_points(pl_obj_model *model) {
    for (size_t i = 0; i < model->clouds.count; i++) {
        pl_obj_set_destination(&model->groups, model->clouds.items[i].destination);
        if (!pl_obj_add_faces(&model->groups, PLINTH_POINTS, model->clouds.items[i].count, 1)) {
            return false;
        }
    }
    const pl_channel *channels = model->source->channels;
    for (pl_channel_id list = 0; list < PL_OBJ_LIST_COUNT; list++) {
        if (channels[list].count == channels[PL_POSITIONS].count && !index_in_order(model, list)) {
            return false;
        }
    }
    return true;
}

static bool require_geometry(pl_obj_model *model) {
    pl_load *load = model->load;
    if (model->source->corner_count > 0) {
        return true;
    }
    if (model->has_free_form) {
        return pl_fail(load, PLINTH_ERROR_EMPTY, pl_whole_model(load),
                       "there is no geometry but free-form curves and surfaces; export them as "
                       "polygons");
    }
    if (model->clouds.count > 0) {
        return make_points(model);
    }
    return model->has_unknown ? pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                                        "this is not an OBJ file: it has no vertices or faces")
                              : pl_fail(load, PLINTH_ERROR_EMPTY, pl_whole_model(load),
                                        "there is no geometry: no vertices or faces");
}

static bool begin_reader(obj_reader *reader, pl_builder *builder, const pl_file *file) {
    pl_load *load = builder->load;
    pl_obj_model *model = &reader->model;
    *reader = (obj_reader){.model = {.load = load, .file = file, .source = pl_add_source(builder)}};
    model->chunk_count = (size_t)((file->size + PL_OBJ_CHUNK_SIZE - 1) / PL_OBJ_CHUNK_SIZE);
    model->counts_before = pl_scratch_record(load, model->chunk_count + 1, sizeof(pl_obj_counts));
    reader->worker_count = pl_worker_count(load, model->chunk_count, CHUNKS_PER_WORKER);
    reader->workers = pl_scratch_record(load, reader->worker_count, sizeof(obj_worker));
    reader->parsed = pl_scratch_record(load, model->chunk_count + 1, sizeof *reader->parsed);
    return !pl_failed(load) && pl_obj_begin_groups(&model->groups, builder, model->source);
}

static bool read_obj(pl_builder *builder, const pl_file *file) {
    obj_reader reader;
    pl_obj_model *model = &reader.model;
    if (!pl_obj_check_ending(builder->load, file) || !begin_reader(&reader, builder, file) ||
        !for_each_chunk(&reader, read_chunk, NULL)) {
        return false;
    }
    for (int list = 0; list < PL_OBJ_LIST_COUNT; list++) {
        model->source->channels[list].count = model->counts_before[model->chunk_count].values[list];
    }
    pl_obj_findings findings = gather_findings(&reader);
    return require_geometry(model) && pl_obj_repair(model, &findings) &&
           (!pl_choose_origin(model->source, builder->origin) ||
            for_each_chunk(&reader, move_positions, builder->origin)) &&
           pl_obj_finish_colors(builder->load, &model->colors, model->source,
                                findings.brightest_color) &&
           pl_obj_read_libraries(&model->groups.libraries);
}

bool pl_resembles_obj(pl_span start) {
    static const char *const keywords[] = {"v", "vt", "vn", "f", "o", "g", "s", "mtllib", "usemtl"};
    bool only_comments = true;
    for (pl_span rest = pl_skip_byte_order_mark(start); rest.size > 0;) {
        pl_span line = pl_take_line(&rest);
        pl_span word = pl_take_word(&line);
        for (size_t i = 0; i < PL_COUNT_OF(keywords); i++) {
            if (pl_span_is(word, keywords[i])) {
                return true;
            }
        }
        only_comments &= word.size == 0 || word.start[0] == '#';
    }
    return only_comments;
}

static bool has_no_signature(pl_span start, uint64_t file_size) {
    (void)start;
    (void)file_size;
    return false;
}

const plinth_reader pl_obj_reader = {"obj", "OBJ", "obj", has_no_signature, read_obj};
