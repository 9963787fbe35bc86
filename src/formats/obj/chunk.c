#include "formats/obj/chunk.h"

#include "formats/obj/parse.h"
#include "text/scan.h"
#include "text/words.h"

/* How much is read past a chunk's nominal end, in the hope that its last statement ends there. */
#define TAIL_SIZE 1024

/* Where the first statement in `text` starts that can be recognised as one without looking back:
 * after a line whose last visible byte is no backslash. Two threads that look at the same text
 * agree, and that is all that a boundary needs. */
static const char *find_boundary(const char *text, size_t size) {
    char last_visible = '\\';
    bool line_ended = false;
    for (const char *at = text; at < text + size; at++) {
        bool ending = *at == '\n' || *at == '\r';
        if (line_ended && !ending && last_visible != '\\') {
            return at;
        }
        line_ended = ending;
        if (!pl_is_blank(*at)) {
            last_visible = *at;
        }
    }
    return NULL;
}

static char *text_of(const pl_obj_chunk *chunk) {
    return chunk->buffer.items + PL_SCAN_PADDING;
}

static size_t size_read(const pl_obj_chunk *chunk) {
    return chunk->buffer.count - PL_SCAN_PADDING;
}

/* Reads on until the buffer holds `size` bytes from `start`, or the rest of the file. */
static bool read_up_to(pl_obj_chunk *chunk, const pl_file *file, uint64_t start, size_t size) {
    size_t have = size_read(chunk);
    size_t wanted = (size_t)PL_MIN(size, file->size - start);
    size_t more = wanted > have ? wanted - have : 0;
    if (!PL_RESERVE(chunk->load, &chunk->buffer, more + PL_SCAN_PADDING) ||
        !pl_file_read(chunk->load, file, start + have, text_of(chunk) + have, more)) {
        return false;
    }
    chunk->buffer.count += more;
    memset(chunk->buffer.items + chunk->buffer.count, 0, PL_SCAN_PADDING);
    return true;
}

/* The boundary that the chunk at `offset` in the buffer will find for its start. */
static const char *boundary_from(const pl_obj_chunk *chunk, size_t offset) {
    size_t size = size_read(chunk) > offset ? size_read(chunk) - offset : 0;
    return size ? find_boundary(text_of(chunk) + offset, PL_MIN(size, PL_OBJ_CHUNK_SIZE)) : NULL;
}

/* A chunk ends where the next one starts. Chunks that lie wholly within one statement are empty. */
static bool read_to_end(pl_obj_chunk *chunk, const pl_file *file, uint64_t start, size_t *end) {
    const char *boundary = boundary_from(chunk, PL_OBJ_CHUNK_SIZE);
    for (size_t next = PL_OBJ_CHUNK_SIZE; !boundary && start + next < file->size;
         next += PL_OBJ_CHUNK_SIZE) {
        if (!pl_progress(chunk->load, 0, 1) ||
            !read_up_to(chunk, file, start, next + PL_OBJ_CHUNK_SIZE)) {
            return false;
        }
        boundary = boundary_from(chunk, next);
    }
    *end = boundary ? (size_t)(boundary - text_of(chunk)) : size_read(chunk);
    return true;
}

static bool read_text(pl_obj_chunk *chunk, const pl_file *file, size_t index) {
    uint64_t start = (uint64_t)index * PL_OBJ_CHUNK_SIZE;
    chunk->buffer.count = 0;
    if (!PL_RESERVE(chunk->load, &chunk->buffer, PL_SCAN_PADDING)) {
        return false;
    }
    memset(chunk->buffer.items, 0, PL_SCAN_PADDING);
    chunk->buffer.count = PL_SCAN_PADDING;
    if (!read_up_to(chunk, file, start, PL_OBJ_CHUNK_SIZE + TAIL_SIZE)) {
        return false;
    }
    const char *boundary = index == 0 ? text_of(chunk) : boundary_from(chunk, 0);
    size_t first = boundary ? (size_t)(boundary - text_of(chunk)) : 0;
    size_t end = first;
    if (boundary && !read_to_end(chunk, file, start, &end)) {
        return false;
    }
    chunk->rest = (pl_span){text_of(chunk) + first, end - first};
    return true;
}

/* Looks up to two bytes ahead, which the padding allows. */
static bool is_lone_return(const char *at) {
    return at[0] == '\r' && at[1] != '\n' && !(at[1] == '\r' && at[2] == '\n');
}

/* The scans end lines only at LF, so with CR alone they would read a batch in vain for every line.
 * The first line decides, to spare other files a pass over their text. */
static void replace_lone_returns(pl_obj_chunk *chunk) {
    pl_span rest = chunk->rest;
    size_t first_ending = pl_take_line(&rest).size;
    char *text = text_of(chunk) + (chunk->rest.start - text_of(chunk));
    if (!is_lone_return(text + first_ending)) {
        return;
    }
    for (size_t i = first_ending; i < chunk->rest.size; i++) {
        if (is_lone_return(text + i)) {
            text[i] = '\n';
        }
    }
}

bool pl_obj_load_chunk(pl_obj_chunk *chunk, const pl_file *file, size_t index) {
    chunk->statements.count = chunk->floats.count = chunk->integers.count = 0;
    chunk->line_count = 0;
    if (!read_text(chunk, file, index)) {
        return false;
    }
    replace_lone_returns(chunk);
    while (chunk->rest.size > 0) {
        const char *unusual_end = chunk->rest.start;
        if (!pl_obj_parse_rows(chunk, &unusual_end)) {
            return false;
        }
        while (chunk->rest.start < unusual_end) {
            if (!pl_obj_parse_statement(chunk)) {
                return false;
            }
        }
    }
    return true;
}

void pl_obj_release_chunk(pl_obj_chunk *chunk) {
    pl_release(chunk->load, chunk->buffer.items);
    pl_release(chunk->load, chunk->outline.items);
    pl_release(chunk->load, chunk->statements.items);
    pl_release(chunk->load, chunk->floats.items);
    pl_release(chunk->load, chunk->integers.items);
    *chunk = (pl_obj_chunk){.load = chunk->load};
}

bool pl_obj_add_statement(pl_obj_chunk *chunk, const pl_obj_statement *statement) {
    if (chunk->statements.count > 0 && statement->kind <= PL_OBJ_POINTS) {
        pl_obj_statement *last = &chunk->statements.items[chunk->statements.count - 1];
        if (last->kind == statement->kind && last->form == statement->form &&
            last->row_size == statement->row_size &&
            last->line + last->row_count == statement->line) {
            last->row_count += statement->row_count;
            return true;
        }
    }
    return PL_APPEND(chunk->load, &chunk->statements, *statement);
}
