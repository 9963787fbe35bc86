/* Reads the keyword, which may be missing, and the counts of vertices, faces and edges. */
#include "formats/off/model.h"
#include "text/number.h"

bool pl_off_take_keyword(pl_span *word, pl_off_keyword *keyword) {
    pl_off_keyword found = {0};
    for (size_t at = 0; at + 3 <= word->size; at++) {
        if (pl_span_is((pl_span){word->start + at, 3}, "off")) {
            *word = (pl_span){word->start + at + 3, word->size - at - 3};
            *keyword = found;
            return true;
        }
        switch (word->start[at]) {
        case 'S':
        case 'T': found.has_uvs = true; break;
        case 'C':
        case 'c': found.has_colors = true; break;
        case 'N': found.has_normals = true; break;
        case '4': found.is_homogeneous = true; break;
        case 'n': found.states_dimension = true; break;
        default: return false;
        }
    }
    return false;
}

static pl_span next_word(pl_off_model *model) {
    pl_stream *stream = &model->stream;
    pl_span word = pl_off_find_word(model) ? pl_stream_word(stream) : (pl_span){stream->at, 0};
    const char *comment = memchr(word.start, '#', word.size);
    stream->at = comment ? comment : stream->at;
    return pl_span_between(word.start, stream->at);
}

static bool take_count(pl_off_model *model, uint32_t *count) {
    pl_span word = next_word(model);
    int32_t value = 0;
    if (word.size == 0) {
        return pl_fail(model->load, PLINTH_ERROR_DATA, pl_off_place(model),
                       "the file is unfinished: it ends in its header; " PL_GET_IT_AGAIN);
    }
    if (!pl_parse_integer(word, &value) || value < 0) {
        return pl_fail(model->load, PLINTH_ERROR_FORMAT, pl_off_place(model),
                       "an OFF file starts with the counts of its vertices and faces, not '%.*s'",
                       PL_SPAN_ARGS(word));
    }
    *count = (uint32_t)value;
    return true;
}

/* The count of edges is of no use, and some programs leave it out. */
static bool read_text_counts(pl_off_model *model) {
    pl_stream *stream = &model->stream;
    if ((model->keyword.states_dimension && !take_count(model, &model->dimension)) ||
        !take_count(model, &model->vertex_count)) {
        return false;
    }
    uint64_t line = stream->line;
    uint32_t edge_count;
    return take_count(model, &model->face_count) &&
           ((stream->line == line &&
             (!pl_stream_find_word_in_line(stream) || *stream->at == '#')) ||
            take_count(model, &edge_count));
}

/* The format is big-endian, but some programs write their processor's order. A count read the wrong
 * way round is mostly far too high. */
static bool read_binary_counts(pl_off_model *model) {
    pl_stream *stream = &model->stream;
    pl_stream_line(stream);
    for (char last = 0; last != '\n' && pl_stream_has(stream, 1);) {
        last = *stream->at++;
    }
    uint64_t start = pl_stream_offset(stream);
    size_t first = model->keyword.states_dimension;
    model->is_binary = true;
    for (int attempt = 0; attempt < 2; attempt++) {
        pl_stream_seek(stream, start);
        model->is_big_endian = attempt == 0;
        pl_off_begin_record(model);
        if (!pl_off_read_words(model, PL_OFF_INTEGERS, first + 3)) {
            return false;
        }
        const double *counts = model->numbers.items;
        model->dimension = first ? (uint32_t)counts[0] : 3;
        model->vertex_count = (uint32_t)counts[first];
        model->face_count = (uint32_t)counts[first + 1];
        if (model->dimension * counts[first] + counts[first + 1] <=
            (double)pl_stream_left(stream) / 4) {
            break;
        }
    }
    return true;
}

bool pl_off_read_header(pl_off_model *model) {
    pl_stream *stream = &model->stream;
    model->dimension = 3;
    /* ModelNet's files have no space after the keyword: "OFF490 518 0". */
    pl_span word = next_word(model);
    bool has_keyword = pl_off_take_keyword(&word, &model->keyword);
    stream->at = word.start;
    bool is_binary = has_keyword && pl_stream_find_word_in_line(stream) &&
                     pl_stream_has(stream, 6) && pl_span_is((pl_span){stream->at, 6}, "binary");
    if (!(is_binary ? read_binary_counts(model) : read_text_counts(model))) {
        return false;
    }
    pl_load *load = model->load;
    if (model->vertex_count == 0 || model->dimension == 0) {
        return pl_fail(load, PLINTH_ERROR_EMPTY, pl_whole_model(load), "the file has no vertices");
    }
    double least_size = ((double)model->dimension * model->vertex_count + model->face_count) * 2;
    if (least_size > (double)pl_stream_left(stream) ||
        PL_MAX(model->vertex_count, model->dimension) >= PL_OFF_MOST_ITEMS) {
        return pl_fail(load, PLINTH_ERROR_DATA, pl_off_place(model),
                       "the file is unfinished, or its counts are wrong: it is too small for "
                       "them; " PL_GET_IT_AGAIN);
    }
    return model->dimension <= 3 ||
           pl_warn(load, "extra-values", pl_off_place(model),
                   "the vertices have more than three coordinates; the others are skipped");
}
