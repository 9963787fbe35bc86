/* A chunk is a piece of an OBJ file that one thread reads and parses alone, while it is in cache.
 * What it means depends on the chunks before it, so parsing leaves indices and names as written. */
#ifndef PL_FORMATS_OBJ_CHUNK_H
#define PL_FORMATS_OBJ_CHUNK_H

#include "base/array.h"
#include "base/span.h"
#include "files/file.h"

#define PL_OBJ_CHUNK_SIZE ((size_t)64 << 10)

typedef enum pl_obj_kind {
    /* Rows of floats. */
    PL_OBJ_POSITIONS,
    PL_OBJ_NORMALS,
    PL_OBJ_UVS,
    /* Rows of corners. */
    PL_OBJ_FACES,
    PL_OBJ_LINES,
    PL_OBJ_POINTS,
    /* One row of integers, each a colour as 0xRRGGBB. */
    PL_OBJ_PAINT,
    /* Statements with text. */
    PL_OBJ_OBJECT,
    PL_OBJ_GROUP,
    PL_OBJ_SMOOTHING,
    PL_OBJ_MATERIAL,
    PL_OBJ_LIBRARY,
    /* Faults, with the word at fault as their text. */
    PL_OBJ_BAD_POSITION,
    PL_OBJ_BAD_COLOR,
    PL_OBJ_BAD_UV,
    PL_OBJ_BAD_INDEX,
    PL_OBJ_TWO_CORNER_FACE,
    PL_OBJ_TOO_FEW_CORNERS,
    PL_OBJ_FREE_FORM,
    PL_OBJ_UNKNOWN
} pl_obj_kind;

/* What a corner's integers are, after its position. */
typedef enum pl_obj_form {
    PL_OBJ_WITH_UV = 1,
    PL_OBJ_WITH_NORMAL = 2,
    PL_OBJ_WITH_GAPS = 4 /* some are PL_OBJ_GAP */
} pl_obj_form;

#define PL_OBJ_GAP INT32_MIN

/* One statement, or rows: statements of one shape on consecutive lines. */
typedef struct pl_obj_statement {
    pl_obj_kind kind;
    uint32_t form;
    uint32_t row_count;
    uint32_t row_size;   /* in floats or corners */
    size_t first_number; /* in the chunk's floats or integers */
    uint64_t line;       /* of the first row, from 0 in the chunk */
    pl_span text;
} pl_obj_statement;

/* Zero, with `load` set, is ready to use, and its memory serves one chunk after another. */
typedef struct pl_obj_chunk {
    pl_load *load;
    const double *origin; /* if not NULL, it is taken off the positions, in double precision */
    PL_ARRAY(char) buffer;
    PL_ARRAY(char) outline;
    pl_span rest; /* the text that is not parsed yet */
    uint64_t line_count;
    PL_ARRAY(pl_obj_statement) statements;
    PL_ARRAY(float) floats;
    PL_ARRAY(int32_t) integers;
} pl_obj_chunk;

static inline bool pl_obj_has_floats(pl_obj_kind kind) {
    return kind <= PL_OBJ_UVS;
}

static inline bool pl_obj_has_corners(pl_obj_kind kind) {
    return kind >= PL_OBJ_FACES && kind <= PL_OBJ_POINTS;
}

static inline uint32_t pl_obj_integers_per_corner(uint32_t form) {
    return 1U + !!(form & PL_OBJ_WITH_UV) + !!(form & PL_OBJ_WITH_NORMAL);
}

/* Reads and parses the chunk that starts near byte `index` * PL_OBJ_CHUNK_SIZE. Faults in the text
 * become statements; false means that reading or allocating failed. */
bool pl_obj_load_chunk(pl_obj_chunk *chunk, const pl_file *file, size_t index);

void pl_obj_release_chunk(pl_obj_chunk *chunk);

/* For the two parsers. Adds a statement, or lengthens the last one if these rows continue it. */
bool pl_obj_add_statement(pl_obj_chunk *chunk, const pl_obj_statement *statement);

#endif
