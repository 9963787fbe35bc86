#include "formats/obj/parse.h"
#include "text/number.h"
#include "text/words.h"

#include <float.h>
#include <math.h>

/* x y z r g b a. Any more numbers on a line mean nothing. */
#define LONGEST_VERTEX 7

/* The words of one statement, which goes on over the next line after a backslash. */
typedef struct statement_reader {
    pl_obj_chunk *chunk;
    uint64_t first_line;
    pl_span keyword;
    pl_span line; /* what is left of it */
    bool continued;
} statement_reader;

static pl_span next_line(pl_obj_chunk *chunk) {
    chunk->line_count++;
    return pl_take_line(&chunk->rest);
}

/* Cuts the comment and the backslash off the line. Names, which may hold both, don't come here. */
static void prepare_line(statement_reader *reader) {
    const char *comment = pl_find_comment(reader->line);
    pl_span line = pl_trim(comment ? pl_span_between(reader->line.start, comment) : reader->line);
    bool backslash = line.size > 0 && line.start[line.size - 1] == '\\';
    reader->line = (pl_span){line.start, line.size - backslash};
    reader->continued = backslash && !comment;
}

/* Empty at the end of the statement. */
static pl_span next_word(statement_reader *reader) {
    pl_span word = pl_take_word(&reader->line);
    while (word.size == 0 && reader->continued && reader->chunk->rest.size > 0) {
        reader->line = next_line(reader->chunk);
        prepare_line(reader);
        word = pl_take_word(&reader->line);
    }
    /* Scripts that print a list put a comma after each item. */
    word.size -= word.size > 1 && word.start[word.size - 1] == ',';
    return word;
}

static bool add_text(const statement_reader *reader, pl_obj_kind kind, pl_span text) {
    pl_obj_statement statement = {.kind = kind, .line = reader->first_line, .text = text};
    return pl_obj_add_statement(reader->chunk, &statement);
}

static bool add_row(const statement_reader *reader, pl_obj_statement row) {
    row.row_count = 1;
    row.line = reader->first_line;
    return pl_obj_add_statement(reader->chunk, &row);
}

static bool parse_moved(pl_span word, double origin, float *value) {
    double exact;
    bool fits = pl_parse_double(word, &exact) && fabs(exact - origin) <= FLT_MAX;
    *value = fits ? (float)(exact - origin) : 0;
    return fits;
}

typedef struct vertex_row {
    float values[LONGEST_VERTEX];
    uint32_t size;
    pl_span bad_word; /* that follows them, if one is no number */
} vertex_row;

static vertex_row read_vertex_row(statement_reader *reader, const double *origin) {
    vertex_row row = {0};
    for (pl_span word; (word = next_word(reader)).size > 0;) {
        if (row.bad_word.size > 0 || row.size == LONGEST_VERTEX) {
            continue;
        }
        float value;
        if (origin && row.size < 3 ? parse_moved(word, origin[row.size], &value)
                                   : pl_parse_float(word, &value)) {
            row.values[row.size++] = value;
        } else {
            row.bad_word = word;
        }
    }
    return row;
}

/* A faulty line still gives a row, since the lines after it are numbered from it. */
static bool parse_vertex(statement_reader *reader, pl_obj_kind kind) {
    pl_obj_chunk *chunk = reader->chunk;
    vertex_row row = read_vertex_row(reader, kind == PL_OBJ_POSITIONS ? chunk->origin : NULL);
    bool noted = true;
    if (kind == PL_OBJ_POSITIONS && row.size < 3) {
        row.values[0] = NAN;
        noted = add_text(reader, PL_OBJ_BAD_POSITION, row.bad_word);
    } else if (kind == PL_OBJ_POSITIONS && row.size < 6 && row.bad_word.size > 0) {
        noted = add_text(reader, PL_OBJ_BAD_COLOR, row.bad_word);
    } else if (kind == PL_OBJ_UVS && row.size < (row.bad_word.size > 0 ? 2U : 1U)) {
        noted = add_text(reader, PL_OBJ_BAD_UV, row.bad_word);
    } else if (kind == PL_OBJ_NORMALS && row.size < 3) {
        row = (vertex_row){0};
    }
    uint32_t size = PL_MAX(row.size, kind == PL_OBJ_UVS ? 2U : 3U);
    if (!noted || !PL_RESERVE(chunk->load, &chunk->floats, size)) {
        return false;
    }
    size_t first = chunk->floats.count;
    memcpy(chunk->floats.items + first, row.values, size * sizeof(float));
    chunk->floats.count += size;
    return add_row(reader,
                   (pl_obj_statement){.kind = kind, .row_size = size, .first_number = first});
}

/* Scripts that keep their faces in an array of floats write 3.0 for 3. */
static bool parse_index(pl_span field, int32_t *index) {
    double value;
    if (pl_parse_integer(field, index)) {
        return true;
    }
    bool whole = !memchr(field.start, ',', field.size) && pl_parse_double(field, &value) &&
                 fabs(value) < INT32_MAX && value == (int32_t)value;
    *index = whole ? (int32_t)value : 0;
    return whole;
}

/* Fills in position, uv and normal, from `first` on. A uv or normal that is no number becomes 0,
 * which is out of range, to be repaired with the others that are. False if the position is no
 * number. */
static bool parse_corner(pl_span word, size_t first, int32_t indices[3]) {
    const char *end = word.start + word.size;
    const char *at = word.start;
    for (size_t i = first; i < 3; i++) {
        const char *slash = memchr(at, '/', (size_t)(end - at));
        pl_span field = pl_span_between(at, slash ? slash : end);
        indices[i] = PL_OBJ_GAP;
        if ((i == 0 || field.size > 0) && !parse_index(field, &indices[i]) && i == 0) {
            return false;
        }
        at = slash ? slash + 1 : end;
    }
    return true;
}

/* Drops the fields that no corner has from `count` corners of three. Returns the form left. */
static uint32_t compact_corners(int32_t *corners, size_t count) {
    size_t uvs = 0;
    size_t normals = 0;
    for (size_t i = 0; i < count; i++) {
        uvs += corners[3 * i + 1] != PL_OBJ_GAP;
        normals += corners[3 * i + 2] != PL_OBJ_GAP;
    }
    int32_t *out = corners;
    for (size_t i = 0; i < 3 * count; i++) {
        if (i % 3 == 0 || (i % 3 == 1 ? uvs : normals) > 0) {
            *out++ = corners[i];
        }
    }
    bool gaps = (uvs > 0 && uvs < count) || (normals > 0 && normals < count);
    return (uvs ? PL_OBJ_WITH_UV : 0U) | (normals ? PL_OBJ_WITH_NORMAL : 0U) |
           (gaps ? PL_OBJ_WITH_GAPS : 0U);
}

static bool add_element(statement_reader *reader, pl_obj_kind kind, size_t first) {
    pl_obj_chunk *chunk = reader->chunk;
    size_t count = (chunk->integers.count - first) / 3;
    chunk->integers.count = first;
    if (count < (kind == PL_OBJ_POINTS ? 1U : 2U)) {
        return add_text(reader, PL_OBJ_TOO_FEW_CORNERS, reader->keyword);
    }
    if (kind == PL_OBJ_FACES && count == 2) {
        kind = PL_OBJ_LINES;
        if (!add_text(reader, PL_OBJ_TWO_CORNER_FACE, reader->keyword)) {
            return false;
        }
    }
    pl_obj_statement row = {.kind = kind, .first_number = first};
    /* So many corners are past the limit for a whole file, which is checked later. */
    row.row_size = (uint32_t)PL_MIN(count, UINT32_MAX);
    row.form = compact_corners(chunk->integers.items + first, count);
    chunk->integers.count += count * pl_obj_integers_per_corner(row.form);
    return add_row(reader, row);
}

static bool ends_in_slash(pl_span word) {
    return word.size > 0 && word.start[word.size - 1] == '/';
}

static size_t count_slashes(pl_span word) {
    size_t count = 0;
    for (size_t i = 0; i < word.size; i++) {
        count += word.start[i] == '/';
    }
    return count;
}

/* Fixed-width formats write "f  9/ 9 10/10 11/11", but "f 1/ 2/ 3/" has three corners too. Words
 * that end in a slash are joined to the next if that gives enough corners, all of one form. */
static bool has_split_corners(statement_reader reader, size_t fewest_corners) {
    pl_obj_chunk ahead = {.rest = reader.chunk->rest};
    reader.chunk = &ahead;
    size_t corners = 0;
    size_t form = 0;
    size_t slashes = 0;
    for (pl_span word; (word = next_word(&reader)).size > 0;) {
        slashes += count_slashes(word);
        if (ends_in_slash(word)) {
            continue;
        }
        if (slashes == 0 || slashes > 2 || (corners > 0 && slashes != form)) {
            return false;
        }
        form = slashes;
        slashes = 0;
        corners++;
    }
    return slashes == 0 && corners >= fewest_corners;
}

static void parse_rest_of_corner(statement_reader *reader, pl_span word, int32_t indices[3]) {
    for (size_t field = 0; ends_in_slash(word);) {
        field += count_slashes(word);
        word = next_word(reader);
        parse_corner(word, field, indices);
    }
}

static bool parse_element(statement_reader *reader, pl_obj_kind kind) {
    pl_obj_chunk *chunk = reader->chunk;
    bool is_split = has_split_corners(*reader, kind == PL_OBJ_FACES ? 3 : 2);
    size_t first = chunk->integers.count;
    for (pl_span word; (word = next_word(reader)).size > 0; chunk->integers.count += 3) {
        if (!PL_RESERVE(chunk->load, &chunk->integers, 3)) {
            return false;
        }
        int32_t *indices = chunk->integers.items + chunk->integers.count;
        if (!parse_corner(word, 0, indices)) {
            return add_text(reader, PL_OBJ_BAD_INDEX, word);
        }
        if (is_split) {
            parse_rest_of_corner(reader, word, indices);
        }
    }
    return add_element(reader, kind, first);
}

static bool parse_hex_color(const char *digits, int32_t *color) {
    *color = 0;
    for (int i = 0; i < 6; i++) {
        char c = pl_ascii_lower(digits[i]);
        bool decimal = c >= '0' && c <= '9';
        if (!decimal && (c < 'a' || c > 'f')) {
            return false;
        }
        *color = *color * 16 + (decimal ? c - '0' : c - 'a' + 10);
    }
    return true;
}

/* ZBrush's vertex paint: MMRRGGBB for each vertex, where MM is a sculpting mask. */
static bool parse_paint(statement_reader *reader) {
    pl_obj_chunk *chunk = reader->chunk;
    pl_obj_statement row = {.kind = PL_OBJ_PAINT, .first_number = chunk->integers.count};
    for (pl_span word; (word = pl_take_word(&reader->line)).size > 0;) {
        for (size_t at = 0; at < word.size; at += 8, row.row_size++) {
            int32_t color;
            if (word.size - at < 8 || !parse_hex_color(word.start + at + 2, &color)) {
                return add_row(reader, row) && add_text(reader, PL_OBJ_BAD_COLOR, word);
            }
            if (!PL_APPEND(chunk->load, &chunk->integers, color)) {
                return false;
            }
        }
    }
    return add_row(reader, row);
}

static pl_obj_kind kind_of(pl_span keyword) {
    static const struct {
        const char *keyword;
        pl_obj_kind kind;
    } kinds[] = {
        {"v", PL_OBJ_POSITIONS},     {"f", PL_OBJ_FACES},         {"vt", PL_OBJ_UVS},
        {"vn", PL_OBJ_NORMALS},      {"usemtl", PL_OBJ_MATERIAL}, {"o", PL_OBJ_OBJECT},
        {"g", PL_OBJ_GROUP},         {"s", PL_OBJ_SMOOTHING},     {"l", PL_OBJ_LINES},
        {"p", PL_OBJ_POINTS},        {"fo", PL_OBJ_FACES},        {"mtllib", PL_OBJ_LIBRARY},
        {"#MRGB", PL_OBJ_PAINT},     {"vp", PL_OBJ_FREE_FORM},    {"cstype", PL_OBJ_FREE_FORM},
        {"deg", PL_OBJ_FREE_FORM},   {"bmat", PL_OBJ_FREE_FORM},  {"step", PL_OBJ_FREE_FORM},
        {"curv", PL_OBJ_FREE_FORM},  {"curv2", PL_OBJ_FREE_FORM}, {"surf", PL_OBJ_FREE_FORM},
        {"parm", PL_OBJ_FREE_FORM},  {"trim", PL_OBJ_FREE_FORM},  {"hole", PL_OBJ_FREE_FORM},
        {"scrv", PL_OBJ_FREE_FORM},  {"sp", PL_OBJ_FREE_FORM},    {"end", PL_OBJ_FREE_FORM},
        {"con", PL_OBJ_FREE_FORM},   {"mg", PL_OBJ_FREE_FORM},    {"ctech", PL_OBJ_FREE_FORM},
        {"stech", PL_OBJ_FREE_FORM},
    };
    for (size_t i = 0; i < PL_COUNT_OF(kinds); i++) {
        if (pl_span_is(keyword, kinds[i].keyword)) {
            return kinds[i].kind;
        }
    }
    return PL_OBJ_UNKNOWN;
}

/* Reads the words that are left, so that a continued line is not taken for a statement. */
static bool skip_statement(statement_reader *reader, pl_obj_kind kind) {
    while (next_word(reader).size > 0) {
    }
    return add_text(reader, kind, reader->keyword);
}

bool pl_obj_parse_statement(pl_obj_chunk *chunk) {
    statement_reader reader = {.chunk = chunk, .first_line = chunk->line_count};
    /* Files that were joined end to end have byte order marks in the middle too. */
    reader.line = pl_skip_byte_order_mark(next_line(chunk));
    reader.keyword = pl_take_word(&reader.line);
    if (reader.keyword.size == 0 ||
        (reader.keyword.start[0] == '#' && !pl_span_is(reader.keyword, "#MRGB"))) {
        return true;
    }
    if (reader.keyword.start[reader.keyword.size - 1] == '\\') {
        reader.keyword.size--;
        reader.line = (pl_span){reader.line.start - 1, reader.line.size + 1};
    }
    pl_obj_kind kind = kind_of(reader.keyword);
    switch (kind) {
    case PL_OBJ_OBJECT:
    case PL_OBJ_GROUP:
    case PL_OBJ_MATERIAL:
    case PL_OBJ_LIBRARY: return add_text(&reader, kind, pl_trim(reader.line));
    case PL_OBJ_PAINT: return parse_paint(&reader);
    default: break;
    }
    prepare_line(&reader);
    if (kind == PL_OBJ_SMOOTHING) {
        return add_text(&reader, kind, next_word(&reader));
    }
    return pl_obj_has_floats(kind)    ? parse_vertex(&reader, kind)
           : pl_obj_has_corners(kind) ? parse_element(&reader, kind)
                                      : skip_statement(&reader, kind);
}
