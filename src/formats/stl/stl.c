/* The STL reader: tells text from binary, and joins the facets' corners. */
#include "formats/stl/stl.h"

#include "base/diagnostics.h"
#include "formats/stl/model.h"
#include "mesh/join.h"
#include "scene/origin.h"
#include "text/words.h"

uint32_t pl_stl_add_part(const pl_stl_model *model, plinth_node *node) {
    plinth_mesh *mesh = node ? pl_add_mesh(model->builder, pl_span_of(node->name)) : NULL;
    if (!mesh) {
        return PL_NONE;
    }
    node->mesh = mesh;
    return pl_add_part(model->builder, model->source, mesh, model->material, PLINTH_TRIANGLES);
}

bool pl_stl_fail_on_size(const pl_stl_model *model) {
    return pl_fail(model->load, PLINTH_ERROR_LIMIT, pl_whole_model(model->load),
                   "the facets have more than %d corners; split the model", PL_STL_MOST_CORNERS);
}

static bool has_size_of_binary(pl_span start, uint64_t file_size) {
    return start.size >= PL_STL_HEADER_SIZE &&
           file_size ==
               PL_STL_HEADER_SIZE + (uint64_t)pl_stl_stated_count(start.start) * PL_STL_FACET_SIZE;
}

/* Many binary titles begin with "solid" too, so what follows decides: a count's top byte is no
 * character. Text may have a NUL in its name, but then it goes on to speak of vertices. */
static bool is_text(pl_span start) {
    pl_span text = pl_trim(pl_skip_byte_order_mark(start));
    pl_span first = {text.start, PL_MIN(text.size, strlen("solid"))};
    if (!pl_span_is(first, "solid") && !pl_span_is(first, "facet")) {
        return false;
    }
    bool has_binary = false;
    for (size_t i = PL_STL_TITLE_SIZE; i < start.size; i++) {
        if (pl_span_is((pl_span){start.start + i, PL_MIN(start.size - i, 6)}, "vertex")) {
            return true;
        }
        has_binary |= (unsigned char)start.start[i] < '\t';
    }
    return !has_binary;
}

static bool recognizes(pl_span start, uint64_t file_size) {
    pl_span text = pl_skip_byte_order_mark(start);
    return (has_size_of_binary(start, file_size) && file_size > PL_STL_HEADER_SIZE) ||
           pl_span_is(pl_take_word(&text), "solid");
}

static bool join(const pl_stl_model *model) {
    if (model->source->corner_count == 0) {
        return pl_fail(model->load, PLINTH_ERROR_EMPTY, pl_whole_model(model->load),
                       "there is no geometry: no facets");
    }
    return pl_join_positions(model->load, model->source, 0);
}

static bool read_text(const pl_stl_model *model) {
    if (!pl_stl_read_text(model, NULL) || !join(model)) {
        return false;
    }
    if (!pl_choose_origin(model->source, model->builder->origin)) {
        return true;
    }
    pl_release_channel(model->load, &model->source->channels[PL_POSITIONS]);
    return pl_stl_read_text(model, model->builder->origin) && join(model);
}

static bool read_binary(const pl_stl_model *model, const char *header) {
    if (!pl_stl_read_binary(model, header) || !join(model)) {
        return false;
    }
    const pl_channel *positions = &model->source->channels[PL_POSITIONS];
    double *origin = model->builder->origin;
    size_t to_move = pl_choose_origin(model->source, origin) ? 3 * (size_t)positions->count : 0;
    for (size_t i = 0; i < to_move; i++) {
        positions->values[i] = (float)(positions->values[i] - origin[i % 3]);
    }
    return true;
}

static bool read_stl(pl_builder *builder, const pl_file *file) {
    pl_load *load = builder->load;
    pl_stl_model model = {builder, load, file, pl_add_source(builder),
                          pl_add_material(&builder->materials, pl_span_of(""))};
    char sample[PL_SAMPLE_SIZE];
    pl_span start = {sample, (size_t)PL_MIN(file->size, sizeof sample)};
    if (pl_failed(load) || !pl_file_read(load, file, 0, sample, start.size)) {
        return false;
    }
    if (has_size_of_binary(start, file->size)) {
        return read_binary(&model, sample);
    }
    if (is_text(start)) {
        return read_text(&model);
    }
    if (start.size > PL_STL_HEADER_SIZE && pl_looks_like_utf16(start) &&
        pl_looks_like_utf16(
            (pl_span){sample + PL_STL_TITLE_SIZE, start.size - PL_STL_TITLE_SIZE})) {
        return pl_fail(load, PLINTH_ERROR_FORMAT, pl_model_line(load, 1),
                       "the text is UTF-16; save it as UTF-8");
    }
    return start.size >= PL_STL_HEADER_SIZE
               ? read_binary(&model, sample)
               : pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                         "this is not an STL file: it doesn't begin with 'solid', and is too "
                         "short for a binary header");
}

const plinth_reader pl_stl_reader = {"stl", "STL", "stl", recognizes, read_stl};
