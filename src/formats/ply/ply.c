/* The PLY reader: reads each element in turn, and checks the positions. */
#include "formats/ply/ply.h"

#include "formats/ply/model.h"
#include "formats/vertex_lists.h"
#include "scene/origin.h"

#include <inttypes.h>

static bool skip_element(pl_ply_model *model, const pl_ply_element *element) {
    for (uint32_t i = 0; element->properties.count > 0 && i < element->count; i++) {
        if (!pl_ply_read_record(&model->record, element, i)) {
            return false;
        }
    }
    return true;
}

static bool read_element(pl_ply_model *model, const pl_ply_element *element) {
    if (element == model->header.vertices) {
        model->vertex_offset = pl_stream_offset(&model->stream);
        model->vertex_line = model->stream.line;
        return pl_ply_read_vertices(model, NULL);
    }
    return element->kind == PL_PLY_UNKNOWN || element->count == 0
               ? skip_element(model, element)
               : pl_ply_read_faces(model, element);
}

/* Each element gets a share of the reader's progress, by its count of values. */
static bool read_elements(pl_ply_model *model) {
    pl_load *load = model->load;
    const pl_ply_element *elements = model->header.elements.items;
    float start = load->stage_start;
    float end = load->stage_end;
    double total = 0;
    double done = 0;
    for (size_t i = 0; i < model->header.elements.count; i++) {
        total += (double)elements[i].count * (double)elements[i].properties.count;
    }
    for (size_t i = 0; i < model->header.elements.count; i++) {
        float from = start + (end - start) * (float)(done / total);
        done += (double)elements[i].count * (double)elements[i].properties.count;
        pl_begin_stage(load, from, start + (end - start) * (float)(done / total));
        if (!read_element(model, &elements[i])) {
            return false;
        }
    }
    pl_begin_stage(load, end, end);
    /* Zeros read as faces with no corners, which take less room than the true ones did. */
    const pl_ply_element *last = model->record.element;
    if (model->header.is_binary && last && last->kind == PL_PLY_FACES &&
        model->record.corners.count == 0 && pl_stream_has(&model->stream, 1) &&
        *model->stream.at == 0) {
        return pl_fail(load, PLINTH_ERROR_DATA, model->record.place, PL_ZEROED_TAIL);
    }
    bool has_more = pl_stream_find_word(&model->stream);
    return !pl_failed(load) &&
           (!has_more || pl_warn(load, "trailing-data", pl_ply_place(&model->record),
                                 "what follows the last element is skipped; a count may be wrong"));
}

static void return_to_vertices(pl_ply_model *model) {
    pl_stream_seek(&model->stream, model->vertex_offset);
    model->stream.line = model->vertex_line;
}

/* Records keep no places, so the vertices are read again up to the one at fault. */
static pl_place place_of_vertex(pl_ply_model *model, uint32_t vertex) {
    return_to_vertices(model);
    for (uint32_t i = 0; i <= vertex; i++) {
        if (!pl_ply_read_record(&model->record, model->header.vertices, i)) {
            break;
        }
    }
    return model->record.place;
}

static bool make_points(pl_ply_model *model, const pl_channel *positions) {
    if (!PL_RESERVE(model->load, &model->indices, positions->count)) {
        return false;
    }
    uint32_t count = pl_list_finite_points(positions, model->indices.items);
    return count > 0 ? pl_ply_add_run(model, PLINTH_POINTS, 0,
                                      (pl_run){.face_count = count, .face_size = 1})
                     : pl_fail(model->load, PLINTH_ERROR_DATA, place_of_vertex(model, 0),
                               "no vertex has a position of finite numbers");
}

static bool require_finite_corners(pl_ply_model *model) {
    uint32_t vertex = pl_find_bad_corner(model->source);
    return vertex == PL_NONE ||
           pl_fail(model->load, PLINTH_ERROR_DATA, place_of_vertex(model, vertex),
                   "vertex %" PRIu32 " has a coordinate that is not a finite number", vertex);
}

static bool finish_positions(pl_ply_model *model) {
    pl_channel *positions = &model->source->channels[PL_POSITIONS];
    if (model->source->corner_count == 0 && !make_points(model, positions)) {
        return false;
    }
    positions->indices = model->indices.items;
    bool is_sound = pl_are_finite(positions->values, 3 * (size_t)positions->count);
    if (!is_sound && !require_finite_corners(model)) {
        return false;
    }
    double *origin = model->builder->origin;
    if (pl_choose_origin(model->source, origin)) {
        return_to_vertices(model);
        return pl_ply_read_vertices(model, origin) &&
               pl_clear_bad_positions(model->load, positions);
    }
    return is_sound || pl_clear_bad_positions(model->load, positions);
}

static bool mention_textures(pl_ply_model *model) {
    for (size_t i = 0; i < model->header.textures.count; i++) {
        pl_wanted wanted = {pl_span_of(model->header.textures.items[i].name), .is_image = true};
        if (!pl_mention_file(model->load, &model->builder->materials.finder, wanted)) {
            return false;
        }
    }
    return true;
}

static bool read_ply(pl_builder *builder, const pl_file *file) {
    pl_load *load = builder->load;
    pl_ply_model model = {.builder = builder, .load = load, .source = pl_add_source(builder)};
    model.record = (pl_ply_record){.stream = &model.stream, .header = &model.header};
    if (!pl_stream_open(&model.stream, load, file) ||
        !pl_ply_read_header(&model.stream, &model.header)) {
        return false;
    }
    plinth_node *node = pl_add_node(builder, pl_span_of(""), NULL);
    model.mesh = pl_add_mesh(builder, pl_span_of(""));
    model.surfaces =
        pl_scratch_record(load, model.header.textures.count + 1, sizeof *model.surfaces);
    if (pl_failed(load) || !pl_ply_plan_customs(&model) || !read_elements(&model) ||
        !pl_ply_finish_customs(&model) || !finish_positions(&model) ||
        !pl_ply_finish_attributes(&model) || !mention_textures(&model)) {
        return false;
    }
    node->mesh = model.mesh;
    builder->materials.states_alpha_modes = model.has_transparency;
    for (size_t i = 0; model.has_transparency && i < builder->materials.list.count; i++) {
        builder->materials.list.items[i]->alpha_mode = PLINTH_ALPHA_BLEND;
    }
    pl_release(load, model.stream.window);
    pl_release(load, model.record.corners.items);
    return true;
}

static bool recognizes(pl_span start, uint64_t file_size) {
    (void)file_size;
    pl_span text = pl_skip_byte_order_mark(start);
    return pl_span_is(pl_trim(pl_take_line(&text)), "ply");
}

const plinth_reader pl_ply_reader = {"ply", "PLY", "ply", recognizes, read_ply};
