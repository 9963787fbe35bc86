#include "text/stream.h"

#include "base/memory.h"
#include "text/padded_number.h"

/* More than padded_number.h reads of any number. */
#define PADDING 64
#define PROGRESS_UNIT 1024

bool pl_stream_open(pl_stream *stream, pl_load *load, const pl_file *file) {
    *stream = (pl_stream){.load = load, .file = file, .line = 1};
    stream->window = pl_allocate(load, (size_t)PL_MIN(file->size, PL_STREAM_WINDOW) + PADDING, 1);
    if (!stream->window) {
        return false;
    }
    pl_stream_seek(stream, 0);
    pl_stream_refill(stream);
    stream->at = pl_skip_byte_order_mark(pl_span_between(stream->at, stream->end)).start;
    return !pl_failed(load);
}

void pl_stream_seek(pl_stream *stream, uint64_t offset) {
    stream->at = stream->end = stream->window;
    stream->end_offset = offset;
}

void pl_stream_refill(pl_stream *stream) {
    size_t kept = (size_t)(stream->end - stream->at);
    size_t size = (size_t)PL_MIN(stream->file->size - stream->end_offset, PL_STREAM_WINDOW - kept);
    if (size == 0) {
        return;
    }
    memmove(stream->window, stream->at, kept);
    if (!pl_progress(stream->load, (size_t)(stream->end_offset / PROGRESS_UNIT),
                     (size_t)(stream->file->size / PROGRESS_UNIT) + 1) ||
        !pl_file_read(stream->load, stream->file, stream->end_offset, stream->window + kept,
                      size)) {
        size = 0;
    }
    stream->at = stream->window;
    stream->end = stream->window + kept + size;
    stream->end_offset += size;
    memset(stream->window + kept + size, 0, PADDING);
}

static inline bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

PL_SPECIALIZED bool find_word(pl_stream *stream, bool within_line) {
    for (; pl_stream_has(stream, PADDING) || stream->at < stream->end; stream->at++) {
        char c = *stream->at;
        if (!pl_is_blank(c)) {
            return true;
        }
        if (within_line && ends_line(c)) {
            return false;
        }
        stream->line += c == '\n' || (c == '\r' && stream->at[1] != '\n');
    }
    return false;
}

bool pl_stream_find_word(pl_stream *stream) {
    return find_word(stream, false);
}

bool pl_stream_find_word_in_line(pl_stream *stream) {
    return find_word(stream, true);
}

PL_SPECIALIZED pl_span take_until(pl_stream *stream, bool line_end) {
    size_t size = 0;
    while (pl_stream_has(stream, size + 1) &&
           !(line_end ? ends_line(stream->at[size]) : pl_is_blank(stream->at[size]))) {
        size++;
    }
    stream->at += size;
    return (pl_span){stream->at - size, size};
}

pl_span pl_stream_word(pl_stream *stream) {
    find_word(stream, false);
    return take_until(stream, false);
}

pl_span pl_stream_line(pl_stream *stream) {
    return take_until(stream, true);
}

static inline bool take_number(pl_stream *stream, const char *end) {
    bool is_whole_word = end > stream->at && pl_is_blank(*end);
    stream->at = is_whole_word ? end : stream->at;
    return is_whole_word;
}

bool pl_stream_try_float(pl_stream *stream, float *value) {
    return take_number(stream, pl_try_padded_float(stream->at, value));
}

bool pl_stream_try_integer(pl_stream *stream, int32_t *value) {
    return take_number(stream, pl_try_padded_integer(stream->at, value));
}
