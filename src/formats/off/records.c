/* Reads records as numbers. Most lines of text are scanned in batches, and a run of them that have
 * one shape is taken at a stroke. Any other line, and binary data, is read a number at a time. */
#include "formats/off/model.h"
#include "text/number.h"
#include "text/scan.h"

#include <inttypes.h>
#include <math.h>

/* Small enough that the text, the outline and the numbers stay in the nearest cache. */
#define BATCH_SIZE ((size_t)16 << 10)

typedef struct pl_off_batch {
    char text[PL_SCAN_PADDING + BATCH_SIZE + PL_SCAN_PADDING];
    char outline[BATCH_SIZE + PL_SCAN_PADDING];
    union {
        float floats[(BATCH_SIZE + PL_SCAN_PADDING) / 2];
        int32_t integers[(BATCH_SIZE + PL_SCAN_PADDING) / 2];
    } numbers;
} pl_off_batch;

/* ---- One at a time ------------------------------------------------------------------------- */

pl_place pl_off_place(const pl_off_model *model) {
    return model->is_binary
               ? (pl_place){model->load->path, .offset = pl_stream_offset(&model->stream)}
               : pl_model_line(model->load, model->stream.line);
}

static void skip_line(pl_stream *stream) {
    while (pl_stream_line(stream).size > 0) {
    }
}

bool pl_off_find_word(pl_off_model *model) {
    pl_stream *stream = &model->stream;
    while (pl_stream_find_word(stream) && *stream->at == '#') {
        skip_line(stream);
    }
    return stream->at < stream->end;
}

void pl_off_begin_record(pl_off_model *model) {
    if (!model->is_binary) {
        pl_off_find_word(model);
    }
    model->place = pl_off_place(model);
    model->numbers.count = 0;
    model->has_fraction = false;
}

static bool fail_on_end(const pl_off_model *model) {
    if (!model->kind) {
        return pl_fail(model->load, PLINTH_ERROR_DATA, model->place,
                       "the file is unfinished: it ends in its header; " PL_GET_IT_AGAIN);
    }
    return pl_fail(model->load, PLINTH_ERROR_DATA, model->place,
                   "the file is unfinished, or a count is wrong: it ends in %s %" PRIu32
                   " of %" PRIu32 "; " PL_GET_IT_AGAIN,
                   model->kind, model->index, model->count);
}

static double take_number(pl_off_model *model, pl_off_numbers kind) {
    pl_stream *stream = &model->stream;
    int32_t whole;
    float single;
    double wide;
    if (kind == PL_OFF_INTEGERS && pl_stream_try_integer(stream, &whole)) {
        return whole;
    }
    if (kind == PL_OFF_FLOATS && !model->origin && pl_stream_try_float(stream, &single)) {
        return single;
    }
    pl_span word = pl_stream_word(stream);
    const char *comment = pl_find_comment(word);
    stream->at = comment ? comment : stream->at;
    word = pl_span_between(word.start, stream->at);
    if (kind == PL_OFF_INTEGERS && pl_parse_integer(word, &whole)) {
        return whole;
    }
    model->has_fraction = kind == PL_OFF_INTEGERS;
    if (kind == PL_OFF_INTEGERS || model->origin) {
        return pl_parse_double(word, &wide) ? wide : NAN;
    }
    return pl_parse_float(word, &single) ? single : NAN;
}

bool pl_off_read_line(pl_off_model *model, pl_off_numbers kind, size_t most) {
    pl_stream *stream = &model->stream;
    if (!pl_off_find_word(model)) {
        return fail_on_end(model);
    }
    while (model->numbers.count < most && pl_stream_find_word_in_line(stream) &&
           *stream->at != '#') {
        if (!PL_APPEND(model->load, &model->numbers, take_number(model, kind))) {
            return false;
        }
    }
    return true;
}

bool pl_off_read_words(pl_off_model *model, pl_off_numbers kind, uint64_t count) {
    pl_stream *stream = &model->stream;
    if (count > pl_stream_left(stream) / 4) {
        return fail_on_end(model);
    }
    if (!PL_RESERVE(model->load, &model->numbers, (size_t)count)) {
        return false;
    }
    for (; count > 0 && pl_stream_has(stream, 4); count--, stream->at += 4) {
        uint32_t bits;
        float single;
        memcpy(&bits, stream->at, sizeof bits);
        if (model->is_big_endian) {
            bits = bits << 24 | (bits & 0xFF00) << 8 | (bits >> 8 & 0xFF00) | bits >> 24;
        }
        memcpy(&single, &bits, sizeof single);
        model->numbers.items[model->numbers.count++] =
            kind == PL_OFF_FLOATS ? (double)single : (double)bits;
    }
    return count == 0;
}

/* ---- In batches ---------------------------------------------------------------------------- */

/* The size of the outline's line, with its count of numbers; 0 if it holds anything else. */
static size_t measure_line(const char *line, size_t *width) {
    const char *at = line;
    for (; *at == PL_OUTLINE_NUMBER || *at == ' ' || *at == '\t'; at++) {
        *width += *at == PL_OUTLINE_NUMBER;
    }
    at += *at == '\r';
    return *at == '\n' ? (size_t)(at + 1 - line) : 0;
}

/* Hands over each run of lines, and returns how many lines were taken. `is_all` says if all were.
 */
static size_t take_lines(pl_off_model *model, const pl_scan *scan, pl_off_take_fn *take,
                         bool *is_all) {
    const char *line = scan->outline, *end = line + scan->outline_size;
    const int32_t *numbers = model->batch->numbers.integers;
    size_t line_count = 0;
    for (bool goes_on = true; goes_on && line < end && model->index < model->count;) {
        pl_off_rows rows = {.numbers = numbers};
        size_t size = measure_line(line, &rows.width);
        if (size == 0) {
            break;
        }
        size_t repeats = pl_count_repeats(line, (size_t)(end - line), size), taken = repeats;
        if (rows.width > 0) {
            rows.count = PL_MIN(repeats, model->count - model->index);
            taken = take(model, rows);
            model->index += (uint32_t)taken;
        }
        goes_on = taken == repeats;
        line += taken * size;
        numbers += taken * rows.width;
        line_count += taken;
    }
    *is_all = line == end;
    return line_count;
}

static void scan_batch(pl_off_model *model, pl_off_numbers kind, pl_off_take_fn *take) {
    pl_stream *stream = &model->stream;
    pl_off_batch *batch = model->batch;
    pl_stream_has(stream, BATCH_SIZE);
    size_t size = PL_MIN((size_t)(stream->end - stream->at), BATCH_SIZE);
    uint64_t end = pl_stream_offset(stream) + size;
    pl_scan scan = {.text = memcpy(batch->text + PL_SCAN_PADDING, stream->at, size),
                    .size = size,
                    .letter = 'n',
                    .outline = batch->outline};
    if (kind == PL_OFF_FLOATS) {
        pl_scan_floats(model->load->cpu, &scan, batch->numbers.floats);
    } else {
        pl_scan_integers(model->load->cpu, &scan, batch->numbers.integers);
    }
    bool is_all;
    size_t line_count = take_lines(model, &scan, take, &is_all);
    stream->line += line_count;
    for (; !is_all && line_count > 0; line_count--) {
        stream->at = (const char *)memchr(stream->at, '\n', (size_t)(stream->end - stream->at)) + 1;
    }
    stream->at += is_all ? scan.size : 0;
    /* The rest of a batch that stopped early is not scanned again. */
    model->next_scan = is_all && scan.size > size / 2 ? 0 : end;
}

bool pl_off_read_records(pl_off_model *model, pl_off_numbers kind, pl_off_take_fn *take,
                         bool (*read_one)(pl_off_model *model)) {
    bool scans = take && !model->is_binary && pl_stream_left(&model->stream) > BATCH_SIZE / 16;
    model->batch = scans ? pl_allocate_zeroed(model->load, 1, sizeof *model->batch) : NULL;
    model->next_scan = 0;
    for (model->index = 0; model->index < model->count && !pl_failed(model->load);) {
        if (scans && pl_stream_offset(&model->stream) >= model->next_scan) {
            scan_batch(model, kind, take);
            if (model->next_scan == 0 || model->index == model->count) {
                continue;
            }
        }
        pl_off_begin_record(model);
        model->index += read_one(model);
    }
    pl_release(model->load, model->batch);
    return !pl_failed(model->load);
}
