/* Indices may point forward, so they can be judged only when the whole file is read. Storing keeps
 * no line numbers; the chunk with the first fault is parsed again to find its line. */
#include "base/diagnostics.h"
#include "formats/obj/model.h"

#include <math.h>

/* An index as the file has it. */
typedef struct written_index {
    pl_place place;
    int32_t value;
    uint32_t count_so_far;
} written_index;

static written_index find_in_chunk(const pl_obj_chunk *chunk, pl_obj_counts counts,
                                   pl_channel_id list, uint32_t corner) {
    for (size_t i = 0; i < chunk->statements.count; i++) {
        const pl_obj_statement *rows = &chunk->statements.items[i];
        uint32_t size = pl_obj_has_corners(rows->kind) ? rows->row_count * rows->row_size : 0;
        uint32_t within = corner - counts.corners;
        if (within < size) {
            size_t width = pl_obj_integers_per_corner(rows->form);
            size_t field = list == PL_POSITIONS ? 0 : list == PL_UVS ? width > 1 : width - 1;
            uint64_t line = counts.lines + rows->line + within / rows->row_size + 1;
            return (written_index){
                pl_model_line(chunk->load, line),
                chunk->integers.items[rows->first_number + within * width + field],
                counts.values[list]};
        }
        counts.corners += size;
        counts.values[list] += rows->kind == (pl_obj_kind)list ? rows->row_count : 0;
    }
    return (written_index){.place = pl_whole_model(chunk->load)};
}

/* A bare point cloud has no indices in the file, so a point's value stands for its index. */
static written_index find_value_in_chunk(const pl_obj_chunk *chunk, pl_obj_counts counts,
                                         pl_channel_id list, uint32_t point) {
    uint32_t within = point - counts.values[list];
    for (size_t i = 0; i < chunk->statements.count; i++) {
        const pl_obj_statement *rows = &chunk->statements.items[i];
        uint32_t size = rows->kind == (pl_obj_kind)list ? rows->row_count : 0;
        if (within < size) {
            uint64_t line = counts.lines + rows->line + within + 1;
            return (written_index){pl_model_line(chunk->load, line), (int32_t)point + 1, point};
        }
        within -= size;
    }
    return (written_index){.place = pl_whole_model(chunk->load)};
}

static bool find_written(const pl_obj_model *model, pl_channel_id list, uint32_t corner,
                         written_index *found) {
    bool is_cloud = model->counts_before[model->chunk_count].corners == 0;
    const pl_obj_counts *after = model->counts_before + 1;
    size_t index = 0;
    while ((is_cloud ? after[index].values[list] : after[index].corners) <= corner) {
        index++;
    }
    pl_obj_chunk chunk = {.load = model->load};
    if (!pl_obj_load_chunk(&chunk, model->file, index)) {
        return false;
    }
    *found = (is_cloud ? find_value_in_chunk : find_in_chunk)(&chunk, model->counts_before[index],
                                                              list, corner);
    pl_obj_release_chunk(&chunk);
    return true;
}

static bool fail_on_position_index(const pl_obj_model *model) {
    const pl_channel *positions = &model->source->channels[PL_POSITIONS];
    uint32_t corner = 0;
    while (positions->indices[corner] < positions->count) {
        corner++;
    }
    written_index index;
    if (!find_written(model, PL_POSITIONS, corner, &index)) {
        return false;
    }
    if (index.value == 0) {
        return pl_fail(model->load, PLINTH_ERROR_DATA, index.place,
                       "vertex index 0 is out of range: OBJ counts vertices from 1");
    }
    uint32_t count = index.value < 0 ? index.count_so_far : positions->count;
    return pl_fail(model->load, PLINTH_ERROR_DATA, index.place,
                   "vertex index %d%s is out of range: the file has %u %s%s", index.value,
                   index.value == INT32_MAX || index.value == -INT32_MAX ? " or beyond" : "", count,
                   count == 1 ? "vertex" : "vertices", index.value < 0 ? " before this line" : "");
}

/* Those that are no number were stored with a NaN for x. */
static bool check_positions(const pl_obj_model *model) {
    const pl_channel *positions = &model->source->channels[PL_POSITIONS];
    uint32_t first_used = PL_NONE;
    for (uint32_t corner = 0; corner < model->source->corner_count; corner++) {
        uint32_t index = positions->indices[corner];
        first_used =
            isnan(positions->values[3 * (size_t)index]) ? PL_MIN(first_used, index) : first_used;
    }
    const pl_obj_bad_position *bad = model->bad_positions.items;
    if (first_used == PL_NONE) {
        return pl_warn_times(model->load, "bad-position", pl_model_line(model->load, bad->line),
                             model->bad_positions.count,
                             "a position is not three numbers; nothing uses it, so it is skipped");
    }
    while (bad->index != first_used) {
        bad++;
    }
    pl_place place = pl_model_line(model->load, bad->line);
    if (!bad->word[0]) {
        return pl_fail(model->load, PLINTH_ERROR_DATA, place,
                       "vertex %u has too few coordinates; a position is x y z", bad->index + 1);
    }
    return pl_fail(model->load, PLINTH_ERROR_DATA, place,
                   "vertex %u has '%s' for a coordinate, which is not a finite number",
                   bad->index + 1, bad->word);
}

/* Storing wrote nothing for the faces that have no index into this list. */
static void mark_gaps(const pl_obj_model *model, pl_channel_id list) {
    pl_channel *channel = &model->source->channels[list];
    for (size_t i = 0; i <= model->indexed[list].count; i++) {
        pl_range gap = pl_gap_before(&model->indexed[list], i, model->source->corner_count);
        memset(channel->indices + gap.first, 0xFF, gap.count * sizeof(uint32_t));
        channel->has_gaps |= gap.count > 0;
    }
}

static bool is_out_of_range(const pl_channel *channel, uint32_t index) {
    return index >= channel->count;
}

static bool is_unusable_normal(const pl_channel *channel, uint32_t index) {
    const float *normal = channel->values + 3 * (size_t)index;
    return normal[0] == 0 && normal[1] == 0 && normal[2] == 0;
}

typedef struct dropped_indices {
    uint32_t count;
    written_index first;
} dropped_indices;

static bool drop_indices(const pl_obj_model *model, pl_channel_id list,
                         bool (*is_bad)(const pl_channel *, uint32_t), dropped_indices *dropped) {
    pl_channel *channel = &model->source->channels[list];
    *dropped = (dropped_indices){0};
    for (uint32_t corner = 0; corner < model->source->corner_count; corner++) {
        if (channel->indices[corner] != PL_NONE && is_bad(channel, channel->indices[corner])) {
            if (dropped->count++ == 0 && !find_written(model, list, corner, &dropped->first)) {
                return false;
            }
            channel->indices[corner] = PL_NONE;
            channel->has_gaps = true;
        }
    }
    return true;
}

static bool repair_range(const pl_obj_model *model, pl_channel_id list) {
    const char *noun = list == PL_UVS ? "uv" : "normal";
    dropped_indices dropped;
    return drop_indices(model, list, is_out_of_range, &dropped) &&
           pl_warn_times(model->load, list == PL_UVS ? "bad-uv-index" : "bad-normal-index",
                         dropped.first.place, dropped.count,
                         "%s index %d is out of range: the file has %u %ss; such indices are "
                         "ignored",
                         noun, dropped.first.value, model->source->channels[list].count, noun);
}

static bool repair_unusable_normals(const pl_obj_model *model) {
    dropped_indices dropped;
    return drop_indices(model, PL_NORMALS, is_unusable_normal, &dropped) &&
           (dropped.count == 0 ||
            pl_warn_times(model->load, "bad-normal", dropped.first.place, dropped.count,
                          "normal %d has no length or is no number; such normals are ignored",
                          dropped.first.value));
}

static bool repair_list(const pl_obj_model *model, pl_channel_id list,
                        const pl_obj_findings *findings) {
    pl_channel *channel = &model->source->channels[list];
    if (channel->indices) {
        mark_gaps(model, list);
        if ((findings->index_ends[list] > channel->count && !repair_range(model, list)) ||
            (list == PL_NORMALS && findings->has_unusable_normals &&
             !repair_unusable_normals(model))) {
            return false;
        }
    }
    if (!channel->indices || !channel->values) {
        pl_release_channel(model->load, channel);
    }
    return true;
}

bool pl_obj_repair(pl_obj_model *model, const pl_obj_findings *findings) {
    if (findings->index_ends[PL_POSITIONS] > model->source->channels[PL_POSITIONS].count) {
        return fail_on_position_index(model);
    }
    return (model->bad_positions.count == 0 || check_positions(model)) &&
           repair_list(model, PL_UVS, findings) && repair_list(model, PL_NORMALS, findings);
}
