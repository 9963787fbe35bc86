/* The OFF reader: a header, the vertices and the faces, which become one mesh. */
#include "formats/off/off.h"

#include "formats/off/model.h"
#include "formats/vertex_lists.h"
#include "scene/origin.h"

#include <inttypes.h>

static bool read_lists(pl_off_model *model) {
    if (!pl_off_read_vertices(model) || !pl_off_read_faces(model)) {
        return false;
    }
    return !pl_off_find_word(model) ||
           pl_warn(model->load, "trailing-data", pl_off_place(model),
                   "what follows the last face is skipped; a count may be wrong");
}

static bool make_points(pl_off_model *model, const pl_channel *positions) {
    if (!PL_RESERVE(model->load, &model->corners, positions->count)) {
        return false;
    }
    uint32_t count = pl_list_finite_points(positions, model->corners.items);
    return count > 0 ? pl_off_add_run(model, 1, count)
                     : pl_fail(model->load, PLINTH_ERROR_DATA, pl_whole_model(model->load),
                               "no vertex has a position of finite numbers");
}

/* `start` and `line` are where the vertices begin. */
static bool finish_positions(pl_off_model *model, uint64_t start, uint64_t line) {
    pl_load *load = model->load;
    pl_channel *positions = &model->source->channels[PL_POSITIONS];
    if (model->source->corner_count == 0 && !make_points(model, positions)) {
        return false;
    }
    positions->indices = model->corners.items;
    bool is_sound = pl_are_finite(positions->values, 3 * (size_t)positions->count);
    uint32_t vertex = is_sound ? PL_NONE : pl_find_bad_corner(model->source);
    if (vertex != PL_NONE) {
        return pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load),
                       "vertex %" PRIu32 " has a coordinate that is not a finite number", vertex);
    }
    if (!pl_choose_origin(model->source, model->builder->origin)) {
        return is_sound || pl_clear_bad_positions(load, positions);
    }
    model->origin = model->builder->origin;
    pl_stream_seek(&model->stream, start);
    model->stream.line = line;
    return pl_off_read_vertices(model) && pl_clear_bad_positions(load, positions);
}

bool pl_off_read(pl_builder *builder, const pl_file *file) {
    pl_load *load = builder->load;
    pl_off_model model = {.builder = builder, .load = load, .source = pl_add_source(builder)};
    plinth_node *node = pl_add_node(builder, pl_span_of(""), NULL);
    model.mesh = pl_add_mesh(builder, pl_span_of(""));
    model.material = pl_add_material(&builder->materials, pl_span_of(""));
    if (pl_failed(load) || !pl_stream_open(&model.stream, load, file) ||
        !pl_off_read_header(&model)) {
        return false;
    }
    node->mesh = model.mesh;
    uint64_t start = pl_stream_offset(&model.stream), line = model.stream.line;
    if (!read_lists(&model) || !finish_positions(&model, start, line)) {
        return false;
    }
    pl_release(load, model.stream.window);
    pl_release(load, model.numbers.items);
    return pl_off_finish_colors(&model) && pl_finish_vertex_values(load, model.source);
}

/* The keyword must be in capitals here, and be followed by nothing but a count. */
static bool recognizes(pl_span start, uint64_t file_size) {
    (void)file_size;
    pl_span text = pl_skip_byte_order_mark(start), word = {0};
    while (text.size > 0 && (word.size == 0 || word.start[0] == '#')) {
        pl_span line = pl_take_line(&text);
        word = pl_take_word(&line);
    }
    pl_off_keyword keyword;
    return pl_off_take_keyword(&word, &keyword) && word.start[-1] == 'F' &&
           (word.size == 0 || word.start[0] == '#' ||
            (word.start[0] >= '0' && word.start[0] <= '9'));
}

const plinth_reader pl_off_reader = {"off", "OFF", "off coff noff", recognizes, pl_off_read};
