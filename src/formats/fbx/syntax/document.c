/* Reads a file into records, by the parser of its form, and finds records and values. */
#include "formats/fbx/syntax/document.h"

#include "base/jobs.h"
#include "base/limits.h"
#include "base/memory.h"
#include "formats/fbx/syntax/twins.h"

#include <math.h>

#define PIECE_SIZE PL_HUGE_PAGE
#define SMALLEST_CHUNK ((size_t)32 << 10)
/* Just fills two huge pages, with what memory.c puts in front. */
#define LARGEST_CHUNK (((size_t)4 << 20) - ((size_t)128 << 10))

typedef struct pl_fbx_chunk {
    _Alignas(8) struct pl_fbx_chunk *previous;
} pl_fbx_chunk;

bool pl_fbx_add_chunk(pl_fbx_store *store, size_t least_size) {
    pl_fbx_document *document = store->document;
    size_t usual = PL_MIN(SMALLEST_CHUNK + 3 * store->total_size, LARGEST_CHUNK);
    size_t size = PL_MAX(usual, least_size);
    pl_fbx_chunk *chunk = pl_allocate(document->load, sizeof *chunk + size, 1);
    if (!chunk) {
        return false;
    }
    chunk->previous = document->chunks;
    document->chunks = chunk;
    *store = (pl_fbx_store){document, (char *)(chunk + 1), size, store->total_size + size};
    return true;
}

bool pl_fbx_check_version(const pl_fbx_document *document) {
    unsigned version = document->version;
    return version >= PL_FBX_OLDEST_VERSION ||
           pl_fail(document->load, PLINTH_ERROR_FORMAT, pl_whole_model(document->load),
                   "this is FBX %u.%u (version %u), and only 6.1 and later are read; export it "
                   "again as FBX 2011 or later",
                   version / 1000, version / 100 % 10, version);
}

bool pl_fbx_check_depth(const pl_fbx_document *document, const pl_fbx_record *record,
                        size_t depth) {
    return !pl_is_too_deep(document->load, depth) ||
           pl_fail_too_deep(document->load, pl_fbx_place(document, record), "records are");
}

bool pl_fbx_has_signature(pl_span start) {
    return pl_fbx_is_binary(start) || pl_fbx_is_text(start);
}

typedef struct reading {
    pl_fbx_document *document;
    const pl_file *file;
} reading;

static bool read_piece(void *context, size_t piece, uint32_t worker) {
    (void)worker;
    const reading *job = context;
    size_t offset = piece * PIECE_SIZE;
    size_t size = PL_MIN(PIECE_SIZE, (size_t)job->file->size - offset);
    return pl_file_read(job->document->load, job->file, offset, job->document->bytes + offset,
                        size);
}

static bool read_file(pl_fbx_document *document, const pl_file *file) {
    pl_load *load = document->load;
    size_t size = (size_t)PL_MIN(file->size, SIZE_MAX);
    size_t pieces = (size + PIECE_SIZE - 1) / PIECE_SIZE;
    document->bytes = pl_allocate(load, size, 1);
    return document->bytes && pl_run_tasks(load, pl_worker_count(load, pieces, 1), pieces,
                                           read_piece, &(reading){document, file});
}

bool pl_fbx_parse(pl_load *load, const pl_file *file, pl_fbx_document *document) {
    *document = (pl_fbx_document){.load = load, .root.name = pl_span_of("")};
    if (!file->bytes && !read_file(document, file)) {
        return false;
    }
    pl_span bytes = {file->bytes ? file->bytes : document->bytes, (size_t)file->size};
    document->is_binary = pl_fbx_is_binary(bytes);
    return document->is_binary
               ? pl_fbx_begin_twins(document, file->size) && pl_fbx_parse_binary(document, bytes)
               : pl_fbx_parse_text(document, bytes);
}

void pl_fbx_release(pl_fbx_document *document) {
    while (document->chunks) {
        pl_fbx_chunk *chunk = document->chunks;
        document->chunks = chunk->previous;
        pl_release(document->load, chunk);
    }
    pl_fbx_release_twins(document);
    pl_release(document->load, document->bytes);
    document->bytes = NULL;
    document->root.first_child = NULL;
}

pl_place pl_fbx_place(const pl_fbx_document *document, const pl_fbx_record *record) {
    pl_place place = pl_whole_model(document->load);
    *(document->is_binary ? &place.offset : &place.line) = record ? record->where : 0;
    return place;
}

const pl_fbx_record *pl_fbx_first_named(const pl_fbx_record *record, pl_span name) {
    while (record && !pl_span_equals(record->name, name)) {
        record = record->next;
    }
    return record;
}

static const pl_fbx_value *value_at(const pl_fbx_record *record, size_t index) {
    static const pl_fbx_value missing = {PL_FBX_BYTES, {.text = {"", 0}}};
    return record && index < record->value_count ? &record->values[index] : &missing;
}

double pl_fbx_real(const pl_fbx_record *record, size_t index, double fallback) {
    const pl_fbx_value *value = value_at(record, index);
    if (value->type == PL_FBX_INTEGER) {
        return (double)value->as.integer;
    }
    return value->type == PL_FBX_REAL && isfinite(value->as.real) ? value->as.real : fallback;
}

int64_t pl_fbx_integer(const pl_fbx_record *record, size_t index, int64_t fallback) {
    const pl_fbx_value *value = value_at(record, index);
    if (value->type == PL_FBX_INTEGER) {
        return value->as.integer;
    }
    bool fits = value->type == PL_FBX_REAL && fabs(value->as.real) < 0x1p63;
    return fits ? (int64_t)value->as.real : fallback;
}

pl_span pl_fbx_text(const pl_fbx_record *record, size_t index) {
    const pl_fbx_value *value = value_at(record, index);
    return value->type == PL_FBX_STRING ? value->as.text : pl_span_of("");
}
