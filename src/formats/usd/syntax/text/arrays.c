/* Converts a text layer's arrays of numbers on all threads. Each is cut between its items into
 * pieces that fit in cache. A first pass counts a piece's items, which says where its numbers go.
 * The second scans it (text/scan.h), and checks its punctuation in the outline:
 *
 *     "(1.5, 2), (3, -4e1), "  ->  1.5 2 3 -40  and  "(0, 0), (0, 0), "
 *
 * A piece that the scan can't take, such as one with doubles or a fault, is read lexeme by lexeme.
 */
#include "base/jobs.h"
#include "base/limits.h"
#include "formats/usd/syntax/text/value.h"
#include "text/scan.h"

#define PIECE_SIZE ((size_t)32 << 10)
/* A piece runs on to the end of an item, so it may be larger. Past this it is not scanned. */
#define LARGEST_SCANNED (2 * PIECE_SIZE)
#define BYTES_PER_WORKER ((uint64_t)512 << 10)
#define BYTES_PER_STEP 4
#define STRETCH 128

/* The scan of floats takes only blanks and high bytes as punctuation, so marks get this bit. */
#define MARK 0x80
#define NO_LETTER 0x7F

typedef struct piece {
    pl_usd_array *array;
    pl_usd_shape shape;
    pl_span text; /* whole items, each with its comma; the last piece may lack the last comma */
    bool is_last;
    size_t first, count; /* of its items */
    const char *fault, *fault_at;
} piece;

typedef struct conversion {
    pl_load *load;
    PL_ARRAY(piece) pieces;
    char *rooms; /* for each worker: a line, an outline, and numbers that take two such parts */
    size_t part_size; /* of each of those */
} conversion;

static bool has_comments(const piece *own) {
    return (own->array->value.bits & PL_USDA_HAS_COMMENTS) != 0;
}

static bool cut_array(conversion *work, pl_usd_array *array, pl_usd_shape shape) {
    pl_span whole = pl_usda_text_of(array->value);
    if (*whole.start != '[') {
        pl_usda_lexer lexer = pl_usda_begin(whole);
        pl_usda_expected(&lexer, "'['");
        return pl_usda_report(array->value.layer, &lexer);
    }
    piece next = {.array = array, .shape = shape};
    bool may_cut = !has_comments(&next) && shape.rows == 0;
    for (pl_span left = {whole.start + 1, whole.size - 2}; !next.is_last;) {
        const char *cut = may_cut && left.size > PIECE_SIZE
                              ? memchr(left.start + PIECE_SIZE, shape.width > 1 ? '(' : ',',
                                       left.size - PIECE_SIZE)
                              : NULL;
        next.is_last = !cut;
        next.text =
            pl_take_bytes(&left, cut ? (size_t)(cut - left.start) + (*cut == ',') : left.size);
        if (!PL_APPEND(work->load, &work->pieces, next)) {
            return false;
        }
    }
    return pl_count_effort(work->load, whole.size / BYTES_PER_STEP);
}

/* ---- Counting ------------------------------------------------------------------------------ */

static bool lacks_last_comma(const piece *own) {
    size_t size = own->text.size;
    while (size > 0 && pl_usda_is_space(own->text.start[size - 1])) {
        size--;
    }
    return own->is_last && size > 0 && own->text.start[size - 1] != ',';
}

/* The count is right if the piece is sound, and no less than the items before any fault. */
static bool count_piece(void *context, size_t task, uint32_t worker) {
    (void)worker;
    piece *own = &((conversion *)context)->pieces.items[task];
    char mark = own->shape.width > 1 ? '(' : ',', last = ',';
    size_t marks = 0;
    if (has_comments(own)) {
        for (pl_usda_lexer lexer = pl_usda_begin(own->text); lexer.kind; pl_usda_next(&lexer)) {
            marks += lexer.kind == mark;
            last = lexer.kind;
        }
    } else {
        marks = pl_usda_count_marks(own->text, mark);
    }
    own->count = mark == '(' ? marks / (1U + own->shape.rows)
                             : marks + (has_comments(own) ? last != ',' : lacks_last_comma(own));
    return true;
}

static bool place_pieces(conversion *work) {
    size_t count = 0;
    for (size_t i = 0; i < work->pieces.count; i++) {
        piece *own = &work->pieces.items[i];
        own->first = count;
        count += own->count;
        if (own->is_last && !pl_usd_allocate_array(own->array, count)) {
            return false;
        }
        count = own->is_last ? 0 : count;
    }
    return true;
}

/* ---- Converting ---------------------------------------------------------------------------- */

static void *numbers_of(const piece *own, size_t item) {
    size_t item_size = own->shape.width * pl_usd_element_size(own->array->element);
    return (char *)own->array->block + (own->first + item) * item_size;
}

/* How many items the outline has, or SIZE_MAX if it has anything else. */
static size_t count_outlined(const char *outline, size_t size, size_t width) {
    static const char *const patterns[] = {"0,", "(0,0),", "(0,0,0),", "(0,0,0,0),"};
    size_t count = 0;
    while (size > 0) {
        const char *pattern = patterns[width - 1], *wanted = pattern;
        size_t period = 0;
        for (; *wanted && period < size; period++) {
            if (!pl_usda_is_space(outline[period]) &&
                (outline[period] & ~MARK & 0xFF) != *wanted++) {
                return SIZE_MAX;
            }
        }
        if (*wanted) {
            return wanted == pattern ? count : SIZE_MAX;
        }
        size_t repeats = pl_count_repeats(outline, size, period);
        count += repeats;
        outline += repeats * period;
        size -= repeats * period;
    }
    return count;
}

/* Copies a piece into a padded line that ends in a comma, and returns its size. */
static size_t make_line(const piece *own, char *line) {
    const uint8_t *restrict from = (const uint8_t *)own->text.start;
    uint8_t *restrict to = (uint8_t *)line;
    size_t size = own->text.size;
    uint8_t mark = own->shape.scalar == PL_CRATE_INT ? 0 : MARK;
    for (size_t i = 0; i < size; i++) {
        bool is_mark = ((from[i] | 1) == ')') | (from[i] == ',');
        to[i] = from[i] | (is_mark ? mark : 0);
    }
    if (lacks_last_comma(own)) {
        to[size++] = ',' | mark;
    }
    to[size++] = '\n';
    memset(to - PL_SCAN_PADDING, ' ', PL_SCAN_PADDING);
    memset(to + size, ' ', PL_SCAN_PADDING);
    return size;
}

/* The scan gives these for any number that is too large. */
static bool has_extremes(const int32_t *numbers, size_t count) {
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found |= (uint32_t)((numbers[i] == INT32_MAX) | (numbers[i] == -INT32_MAX));
    }
    return found != 0;
}

static void finish_floats(pl_usd_shape shape, float *numbers, size_t count) {
    for (size_t i = 0; shape.scalar == PL_CRATE_HALF && i < count; i++) {
        numbers[i] = pl_usda_round_to_half(numbers[i]);
    }
    for (size_t i = 0; shape.is_quaternion && i < count; i += 4) {
        float turned[4] = {numbers[i + 1], numbers[i + 2], numbers[i + 3], numbers[i]};
        memcpy(numbers + i, turned, sizeof turned);
    }
}

static bool scan_piece(const conversion *work, const piece *own, char *room) {
    pl_crate_type scalar = own->shape.scalar == PL_CRATE_HALF ? PL_CRATE_FLOAT : own->shape.scalar;
    if ((scalar != PL_CRATE_INT && scalar != PL_CRATE_FLOAT) || has_comments(own) ||
        own->count == 0 || own->text.size > LARGEST_SCANNED) {
        return false;
    }
    char *line = room + PL_SCAN_PADDING;
    size_t size = make_line(own, line), count = own->count * own->shape.width;
    pl_scan scan = {
        .text = line, .size = size, .letter = NO_LETTER, .outline = room + work->part_size};
    void *numbers = room + 2 * work->part_size;
    if (scalar == PL_CRATE_INT) {
        pl_scan_integers(work->load->cpu, &scan, numbers);
    } else {
        pl_scan_floats(work->load->cpu, &scan, numbers);
    }
    if (scan.size != size ||
        count_outlined(scan.outline, scan.outline_size, own->shape.width) != own->count ||
        (scalar == PL_CRATE_INT && has_extremes(numbers, count))) {
        return false;
    }
    finish_floats(own->shape, numbers, count);
    pl_usd_convert(scalar, numbers, own->array->element, numbers_of(own, 0), count);
    return true;
}

static void read_piece(piece *own) {
    pl_usda_lexer lexer = pl_usda_begin(own->text);
    double spare[16]; /* for an item that was not counted, and so has a fault */
    for (size_t i = 0; lexer.kind != PL_USDA_END; i++) {
        pl_usda_take_numbers(&lexer, own->shape, own->array->element,
                             i < own->count ? numbers_of(own, i) : spare);
        if (lexer.kind != PL_USDA_END || !own->is_last) {
            pl_usda_need(&lexer, ',', "',' or ']'");
        }
    }
    own->fault = lexer.fault;
    own->fault_at = lexer.text.start;
}

static bool convert_piece(void *context, size_t task, uint32_t worker) {
    const conversion *work = context;
    piece *own = &work->pieces.items[task];
    if (!scan_piece(work, own, work->rooms + 4 * work->part_size * worker)) {
        read_piece(own);
    }
    return true;
}

bool pl_usda_read_arrays(pl_load *load, pl_usd_array *arrays, size_t count) {
    conversion work = {.load = load};
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        pl_usd_shape shape = pl_usd_shape_to_read(&arrays[i], false);
        if (shape.width > 0 && !cut_array(&work, &arrays[i], shape)) {
            return false;
        }
        size += shape.width > 0 ? pl_usda_text_of(arrays[i].value).size : 0;
    }
    if (work.pieces.count == 0) {
        return true;
    }
    uint32_t workers = pl_worker_count(load, size, BYTES_PER_WORKER);
    work.part_size = ((size_t)PL_MIN(size, LARGEST_SCANNED) / STRETCH + 4) * STRETCH;
    work.rooms = pl_allocate(load, workers, 4 * work.part_size);
    if (!work.rooms || !pl_run_tasks(load, workers, work.pieces.count, count_piece, &work) ||
        !place_pieces(&work) ||
        !pl_run_tasks(load, workers, work.pieces.count, convert_piece, &work)) {
        return false;
    }
    for (size_t i = 0; i < work.pieces.count; i++) {
        const piece *own = &work.pieces.items[i];
        if (own->fault) {
            pl_usda_lexer faulty = {.text = {own->fault_at, 0}, .fault = own->fault};
            return pl_usda_report(own->array->value.layer, &faulty);
        }
    }
    pl_release(load, work.rooms);
    pl_release(load, work.pieces.items);
    return true;
}
