/* What the parts of the OFF reader share. */
#ifndef PL_FORMATS_OFF_MODEL_H
#define PL_FORMATS_OFF_MODEL_H

#include "formats/reader.h"
#include "text/stream.h"

#define PL_OFF_MOST_ITEMS INT32_MAX

/* What the letters before "OFF" say that a vertex has. */
typedef struct pl_off_keyword {
    bool has_uvs, has_colors, has_normals;
    bool is_homogeneous;   /* a last coordinate divides the others */
    bool states_dimension; /* before the counts; otherwise it is 3 */
} pl_off_keyword;

/* A colour for each vertex or each face, as written, up to the last that has one. */
typedef struct pl_off_colors {
    PL_ARRAY(float) values;
    PL_ARRAY(uint8_t) flags; /* see colors.c */
    float lowest, highest, highest_alpha;
    bool has_indices;
} pl_off_colors;

typedef struct pl_off_model {
    pl_builder *builder;
    pl_load *load;
    pl_source *source;
    plinth_mesh *mesh;
    plinth_material *material;
    uint32_t parts[3]; /* for each topology, plus one */
    pl_stream stream;

    pl_off_keyword keyword;
    bool is_binary, is_big_endian;
    bool is_free_format; /* lines hold several vertices */
    uint32_t dimension, vertex_count, face_count;

    /* The record that is being read */
    const char *kind; /* "vertex" or "face" */
    uint32_t index, count;
    pl_place place;
    PL_ARRAY(double) numbers;
    bool has_fraction; /* one of them is spelled as a float */

    uint64_t next_scan; /* the offset before which no scan is worth trying */
    struct pl_off_batch *batch;

    const double *origin; /* NULL, but while the positions are read a second time */
    PL_ARRAY(uint32_t) corners;
    uint32_t kept_face_count;
    pl_off_colors vertex_colors, face_colors;
} pl_off_model;

/* ---- header.c */

/* Removes the keyword from the start of `word`, if it is there. */
bool pl_off_take_keyword(pl_span *word, pl_off_keyword *keyword);

bool pl_off_read_header(pl_off_model *model);

/* ---- records.c */

typedef enum pl_off_numbers {
    PL_OFF_FLOATS,
    PL_OFF_INTEGERS
} pl_off_numbers;

/* Where the stream is, as a line or an offset. */
pl_place pl_off_place(const pl_off_model *model);

/* Skips blanks and comments, and says whether a word comes next. */
bool pl_off_find_word(pl_off_model *model);

/* Empties `numbers`, and notes where the record starts. */
void pl_off_begin_record(pl_off_model *model);

/* Adds to `numbers` what is left of the next line that has any, until there are `most`. A word that
 * is no number is NaN. With PL_OFF_INTEGERS, whole numbers are exact. */
bool pl_off_read_line(pl_off_model *model, pl_off_numbers kind, size_t most);

/* Adds so many of a binary file's 32-bit words to `numbers`. */
bool pl_off_read_words(pl_off_model *model, pl_off_numbers kind, uint64_t count);

/* Lines that each have `width` numbers. */
typedef struct pl_off_rows {
    const void *numbers; /* floats or int32_t */
    size_t width, count;
} pl_off_rows;

/* Takes the first few as the next records, without counting them in `index`, and returns how many.
 * The rest are then read one at a time, which also reports their faults. */
typedef size_t pl_off_take_fn(pl_off_model *model, pl_off_rows rows);

/* Reads all `count` records: in bulk through `take` where it can, and otherwise with `read_one`. */
bool pl_off_read_records(pl_off_model *model, pl_off_numbers kind, pl_off_take_fn *take,
                         bool (*read_one)(pl_off_model *model));

/* ---- vertices.c and faces.c */

bool pl_off_read_vertices(pl_off_model *model);
bool pl_off_read_faces(pl_off_model *model);

/* Adds a run for corners that were just appended. */
bool pl_off_add_run(pl_off_model *model, uint32_t face_size, uint32_t face_count);

/* ---- colors.c */

/* Whether so many numbers after a record make a colour: an index, RGB or RGBA. */
static inline bool pl_off_is_color(size_t count) {
    return count == 1 || count == 3 || count == 4;
}

/* `has_fraction` says that this one runs to 1, even if others run to 255. */
bool pl_off_set_color(pl_load *load, pl_off_colors *colors, size_t index, const float *numbers,
                      size_t count, bool has_fraction);

/* Gives the source the vertices' colours or else the faces', from 0 to 1. */
bool pl_off_finish_colors(pl_off_model *model);

#endif
