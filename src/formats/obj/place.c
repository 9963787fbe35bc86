/* The part of reading a chunk that must happen in file order. */
#include "base/diagnostics.h"
#include "formats/obj/model.h"

/* Indices are signed 32-bit numbers, and the highest stands for any that is too large. */
#define MOST_VALUES (INT32_MAX - 1)
#define MOST_CORNERS (UINT32_MAX - 1)

static bool extend_cloud(pl_obj_model *model, uint32_t count) {
    pl_obj_destination to = model->groups.current;
    if (model->clouds.count > 0 && PL_LAST(&model->clouds).destination.group == to.group &&
        PL_LAST(&model->clouds).destination.material == to.material) {
        PL_LAST(&model->clouds).count += count;
        return true;
    }
    return PL_APPEND(model->load, &model->clouds, (pl_obj_cloud){to, count});
}

static bool place_values(pl_obj_model *model, const pl_obj_statement *rows, pl_obj_counts *counts,
                         pl_place place) {
    uint32_t first = counts->values[rows->kind];
    if (rows->row_count > MOST_VALUES - first) {
        return pl_fail(model->load, PLINTH_ERROR_LIMIT, place,
                       "the file lists more than %d positions, uvs or normals; split the model",
                       MOST_VALUES);
    }
    counts->values[rows->kind] += rows->row_count;
    if (rows->kind != PL_OBJ_POSITIONS) {
        return true;
    }
    return (counts->corners > 0 || extend_cloud(model, rows->row_count)) &&
           (rows->row_size < 6 ||
            pl_add_range(model->load, &model->colors.listed, (pl_range){first, rows->row_count}));
}

static bool place_elements(pl_obj_model *model, const pl_obj_statement *rows, pl_obj_counts *counts,
                           pl_place place) {
    uint64_t size = (uint64_t)rows->row_count * rows->row_size;
    if (size > MOST_CORNERS - counts->corners) {
        return pl_fail(model->load, PLINTH_ERROR_LIMIT, place,
                       "the file has more than %u corners; split the model", MOST_CORNERS);
    }
    pl_range corners = {counts->corners, (uint32_t)size};
    counts->corners += corners.count;
    if (rows->form & PL_OBJ_WITH_GAPS) {
        model->has_gaps = true;
    }
    plinth_topology topology = rows->kind == PL_OBJ_FACES   ? PLINTH_TRIANGLES
                               : rows->kind == PL_OBJ_LINES ? PLINTH_LINES
                                                            : PLINTH_POINTS;
    return pl_add_range(model->load, &model->indexed[PL_POSITIONS], corners) &&
           (!(rows->form & PL_OBJ_WITH_UV) ||
            pl_add_range(model->load, &model->indexed[PL_UVS], corners)) &&
           (!(rows->form & PL_OBJ_WITH_NORMAL) ||
            pl_add_range(model->load, &model->indexed[PL_NORMALS], corners)) &&
           pl_obj_add_faces(&model->groups, topology, rows->row_count, rows->row_size);
}

/* Whether it is an error depends on whether anything uses it, which is known only at the end. */
static bool note_bad_position(pl_obj_model *model, pl_span word, uint32_t index, uint64_t line) {
    word.size = PL_MIN(word.size, 40);
    pl_obj_bad_position bad = {index, line, pl_scratch_string(model->load, word)};
    return bad.word && PL_APPEND(model->load, &model->bad_positions, bad);
}

static bool report_fault(pl_obj_model *model, const pl_obj_statement *fault, pl_place place) {
    pl_load *load = model->load;
    switch (fault->kind) {
    case PL_OBJ_BAD_INDEX:
        return pl_fail(load, PLINTH_ERROR_DATA, place,
                       "'%.*s' is not a vertex index; a corner is v, v/vt, v//vn or v/vt/vn",
                       PL_SPAN_ARGS(fault->text));
    case PL_OBJ_BAD_COLOR:
        return pl_warn(load, "bad-color", place, "a vertex colour is no number; it is left white");
    case PL_OBJ_BAD_UV:
        return pl_warn(load, "bad-uv", place, "a uv coordinate is no number; it is taken as 0");
    case PL_OBJ_TWO_CORNER_FACE:
        return pl_warn(load, "short-element", place, "a face has two corners; it becomes a line");
    case PL_OBJ_TOO_FEW_CORNERS:
        return pl_warn(load, "short-element", place, "'%.*s' has too few corners; it is skipped",
                       PL_SPAN_ARGS(fault->text));
    case PL_OBJ_FREE_FORM:
        model->has_free_form = true;
        return pl_warn(load, "free-form", place,
                       "free-form curves and surfaces are skipped; export them as polygons");
    default:
        model->has_unknown = true;
        return pl_warn(load, "unknown-statement", place, "'%.*s' is not supported; it is skipped",
                       (int)PL_MIN(fault->text.size, 40), fault->text.start);
    }
}

static bool place_statement(pl_obj_model *model, const pl_obj_chunk *chunk,
                            const pl_obj_statement *statement, pl_obj_counts *counts) {
    pl_place place = pl_model_line(model->load, counts->lines + statement->line + 1);
    uint32_t position_count = counts->values[PL_POSITIONS];
    if (pl_obj_has_floats(statement->kind)) {
        return place_values(model, statement, counts, place);
    }
    if (pl_obj_has_corners(statement->kind)) {
        return place_elements(model, statement, counts, place);
    }
    if (statement->kind == PL_OBJ_PAINT) {
        return statement->row_size == 0 ||
               pl_obj_note_paint(model->load, &model->colors, position_count,
                                 chunk->integers.items + statement->first_number,
                                 statement->row_size);
    }
    if (statement->kind == PL_OBJ_BAD_POSITION) {
        return note_bad_position(model, statement->text, position_count, place.line);
    }
    return statement->kind <= PL_OBJ_LIBRARY
               ? pl_obj_apply_statement(&model->groups, statement, place.line)
               : report_fault(model, statement, place);
}

/* How far one of the source's arrays is filled, before and after the chunk. */
typedef struct growth {
    size_t before, after, item_size;
    size_t chunks_left;
} growth;

/* How many more items to expect. A large array is costly to move, and its pages are free until they
 * are touched: so guess that the rest of the file is all like this chunk, and gives at least three
 * bytes for every four. Small arrays share pages, and are quick to move. */
static size_t guess_rest(const pl_obj_model *model, growth fill) {
    const uint64_t small_file = (uint64_t)8 << 20;
    size_t rate = fill.after - fill.before;
    if (model->file->size < small_file) {
        return rate * fill.chunks_left / 3;
    }
    rate = PL_MAX(rate, PL_OBJ_CHUNK_SIZE / 4 * 3 / fill.item_size);
    return (size_t)PL_MIN((uint64_t)rate * fill.chunks_left, SIZE_MAX / 4);
}

/* Returns the array, moved if it was too small, or NULL. */
static void *make_room(pl_obj_model *model, void *items, size_t *capacity, growth fill) {
    if (fill.after <= *capacity) {
        return items;
    }
    size_t modest = fill.after + PL_MIN(fill.after / 2, fill.chunks_left * PL_OBJ_CHUNK_SIZE);
    size_t generous = modest + guess_rest(model, fill);
    void *moved = pl_allocate_if_plentiful(model->load, generous, fill.item_size);
    size_t moved_capacity = moved ? generous : modest;
    moved = moved ? moved : pl_allocate(model->load, modest, fill.item_size);
    if (moved && items) {
        for (uint32_t attempts = 0; atomic_load(&model->storing) > 0;) {
            pl_wait_a_moment(&attempts);
        }
        memcpy(moved, items, PL_MIN(fill.before, *capacity) * fill.item_size);
        pl_release(model->load, items);
    }
    *capacity = moved_capacity;
    return moved;
}

static bool make_room_for_chunk(pl_obj_model *model, size_t index) {
    const pl_obj_counts *before = &model->counts_before[index];
    const pl_obj_counts *after = before + 1;
    size_t chunks_left = model->chunk_count - 1 - index;
    pl_lock_take(&model->moving);
    model->source->channels[PL_NORMALS].has_gaps = model->has_gaps;
    model->source->channels[PL_UVS].has_gaps = model->has_gaps;
    for (pl_channel_id id = 0; id <= PL_COLORS && !pl_failed(model->load); id++) {
        pl_channel *channel = &model->source->channels[id];
        pl_channel_id list = id == PL_COLORS ? PL_POSITIONS : id;
        if (id != PL_COLORS || model->colors.listed.count > 0) {
            growth fill = {before->values[list], after->values[list],
                           pl_channel_width(id) * sizeof(float), chunks_left};
            channel->values = make_room(model, channel->values, &model->value_capacity[id], fill);
        }
        if (id != PL_COLORS && model->indexed[id].count > 0) {
            growth fill = {before->corners, after->corners, sizeof(uint32_t), chunks_left};
            channel->indices = make_room(model, channel->indices, &model->index_capacity[id], fill);
        }
    }
    pl_lock_give(&model->moving);
    return !pl_failed(model->load);
}

bool pl_obj_place_chunk(pl_obj_model *model, const pl_obj_chunk *chunk, size_t index) {
    pl_obj_counts counts = model->counts_before[index];
    for (size_t i = 0; i < chunk->statements.count; i++) {
        if (!place_statement(model, chunk, &chunk->statements.items[i], &counts)) {
            return false;
        }
    }
    counts.lines += chunk->line_count;
    model->counts_before[index + 1] = counts;
    return make_room_for_chunk(model, index);
}
