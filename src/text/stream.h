/* Reads a file from front to back through a window that stays in cache, as words or as bytes. It
 * reports the stage's progress. If the load fails, the file seems to end there. */
#ifndef PL_TEXT_STREAM_H
#define PL_TEXT_STREAM_H

#include "files/file.h"
#include "text/words.h"

#define PL_STREAM_WINDOW ((size_t)64 << 10)

typedef struct pl_stream {
    pl_load *load;
    const pl_file *file;
    char *window;
    const char *at, *end; /* what is unread in the window; zeros follow it */
    uint64_t end_offset;  /* where `end` is in the file */
    uint64_t line;        /* from 1 */
} pl_stream;

/* Starts at the file's first byte, or after a byte order mark. */
bool pl_stream_open(pl_stream *stream, pl_load *load, const pl_file *file);

/* `offset` must be within the file, or at its end. */
void pl_stream_seek(pl_stream *stream, uint64_t offset);

/* Moves the window on to `at`. Spans into it are then void. */
void pl_stream_refill(pl_stream *stream);

static inline uint64_t pl_stream_offset(const pl_stream *stream) {
    return stream->end_offset - (uint64_t)(stream->end - stream->at);
}

static inline uint64_t pl_stream_left(const pl_stream *stream) {
    return stream->file->size - pl_stream_offset(stream);
}

/* Whether there are `size` bytes at `at`, which must be no more than a window holds. */
static inline bool pl_stream_has(pl_stream *stream, size_t size) {
    if (PL_UNLIKELY((size_t)(stream->end - stream->at) < size)) {
        pl_stream_refill(stream);
    }
    return (size_t)(stream->end - stream->at) >= size;
}

/* Skips blanks, and says whether a word comes next. */
bool pl_stream_find_word(pl_stream *stream);
bool pl_stream_find_word_in_line(pl_stream *stream);

/* Takes the next word, which is empty at the end of the file. */
pl_span pl_stream_word(pl_stream *stream);

/* Takes the rest of the line but not its ending. At most a window of it is returned. */
pl_span pl_stream_line(pl_stream *stream);

/* These take the word that was just found if it is a plainly written number, and else nothing. */
bool pl_stream_try_float(pl_stream *stream, float *value);
bool pl_stream_try_integer(pl_stream *stream, int32_t *value);

#endif
