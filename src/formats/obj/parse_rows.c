/* Scans a batch of lines into numbers and an outline, reads the shape of the outline's first line,
 * and takes at one stroke all the lines that repeat it. */
#include "formats/obj/parse.h"
#include "text/scan.h"

/* Small enough that the text, the outline and the numbers stay in the nearest cache. */
#define BATCH_SIZE ((size_t)16 << 10)

static const char *skip_spaces(const char *at) {
    while (*at == ' ' || *at == '\t') {
        at++;
    }
    return at;
}

/* The start of the next line if only spaces are left on this one, else NULL. */
static const char *finish_line(const char *at) {
    at = skip_spaces(at);
    at += *at == '\r';
    return *at == '\n' ? at + 1 : NULL;
}

/* Moves past spaces and a number, if both are there. */
static bool take_number(const char **at) {
    const char *number = skip_spaces(*at);
    bool found = number > *at && *number == PL_OUTLINE_NUMBER;
    *at = found ? number + 1 : *at;
    return found;
}

/* Moves past what follows a corner's position, and returns its form. */
static uint32_t take_form(const char **at) {
    uint32_t form = 0;
    for (uint32_t field = PL_OBJ_WITH_UV; field <= PL_OBJ_WITH_NORMAL && **at == '/'; field *= 2) {
        bool present = *++*at == PL_OUTLINE_NUMBER;
        form |= present ? field : 0;
        *at += present;
    }
    return form;
}

/* These read the shape of one line of an outline, from its keyword on. They return the start of
 * the next line, or NULL if this one is unusual. */

static const char *read_vertex_shape(const char *at, pl_obj_statement *shape) {
    shape->kind = at[1] == 't' ? PL_OBJ_UVS : at[1] == 'n' ? PL_OBJ_NORMALS : PL_OBJ_POSITIONS;
    at += shape->kind == PL_OBJ_POSITIONS ? 1 : 2;
    while (take_number(&at)) {
        shape->row_size++;
    }
    return shape->row_size >= (shape->kind == PL_OBJ_UVS ? 2 : 3) ? finish_line(at) : NULL;
}

static const char *read_face_shape(const char *at, pl_obj_statement *shape) {
    shape->kind = PL_OBJ_FACES;
    bool was_open = false;
    for (at++; take_number(&at); shape->row_size++) {
        uint32_t form = take_form(&at);
        /* If only some end in a slash, spaces may be padding within corners. */
        bool is_open = at[-1] == '/';
        if (shape->row_size > 0 && (form != shape->form || is_open != was_open)) {
            return NULL;
        }
        shape->form = form;
        was_open = is_open;
    }
    return shape->row_size >= 3 ? finish_line(at) : NULL;
}

static const char *read_shape(const char *line, char keyword, pl_obj_statement *shape) {
    line = skip_spaces(line);
    if (*line != keyword) {
        return finish_line(line);
    }
    return keyword == 'f' ? read_face_shape(line, shape) : read_vertex_shape(line, shape);
}

/* Adds the outline's lines as statements, and stores where the first unusual one starts. */
static bool add_rows(pl_obj_chunk *chunk, const pl_scan *scan, char keyword, const char **stop) {
    size_t *number_count = keyword == 'f' ? &chunk->integers.count : &chunk->floats.count;
    const char *end = scan->outline + scan->outline_size;
    const char *line = scan->outline;
    while (line < end) {
        pl_obj_statement rows = {.first_number = *number_count, .line = chunk->line_count};
        const char *next = read_shape(line, keyword, &rows);
        if (!next) {
            break;
        }
        size_t length = (size_t)(next - line);
        size_t count = pl_count_repeats(line, (size_t)(end - line), length);
        rows.row_count = (uint32_t)count;
        if (rows.row_size > 0 && !pl_obj_add_statement(chunk, &rows)) {
            return false;
        }
        *number_count += count * rows.row_size * pl_obj_integers_per_corner(rows.form);
        chunk->line_count += count;
        line += count * length;
    }
    *stop = line;
    return true;
}

/* Where in the text the line starts that starts at `line` in the outline. */
static const char *text_of_line(const pl_scan *scan, const char *line) {
    const char *text = scan->text + scan->size;
    for (; line < scan->outline + scan->outline_size; line++) {
        if (*line == '\n') {
            do {
                text--;
            } while (text > scan->text && text[-1] != '\n');
        }
    }
    return text;
}

static bool scan_batch(pl_obj_chunk *chunk, char keyword, pl_scan *scan) {
    size_t size = PL_MIN(chunk->rest.size, BATCH_SIZE);
    size_t most_numbers = (size + PL_SCAN_PADDING) / 2;
    if (!PL_RESERVE(chunk->load, &chunk->outline, BATCH_SIZE + PL_SCAN_PADDING) ||
        !(keyword == 'f' ? PL_RESERVE(chunk->load, &chunk->integers, most_numbers)
                         : PL_RESERVE(chunk->load, &chunk->floats, most_numbers))) {
        return false;
    }
    *scan = (pl_scan){.text = chunk->rest.start, .size = size, .outline = chunk->outline.items};
    if (keyword == 'f') {
        scan->letter = 'f';
        pl_scan_integers(chunk->load->cpu, scan, chunk->integers.items + chunk->integers.count);
    } else {
        scan->letter = 'n'; /* the lowest in v, vt and vn */
        pl_scan_floats(chunk->load->cpu, scan, chunk->floats.items + chunk->floats.count);
    }
    return true;
}

bool pl_obj_parse_rows(pl_obj_chunk *chunk, const char **unusual_end) {
    const char *start = chunk->rest.start;
    const char *keyword = skip_spaces(start);
    pl_scan scan = {0};
    if ((*keyword == 'f' || (*keyword == 'v' && !chunk->origin)) &&
        !scan_batch(chunk, *keyword, &scan)) {
        return false;
    }
    if (scan.size == 0) {
        *unusual_end = start + 1;
        return true;
    }
    const char *stop;
    if (!add_rows(chunk, &scan, *keyword, &stop)) {
        return false;
    }
    /* What was scanned in vain goes to the other parser whole, so nothing is scanned twice. */
    *unusual_end = start + scan.size;
    chunk->rest = pl_span_between(text_of_line(&scan, stop), start + chunk->rest.size);
    return true;
}
