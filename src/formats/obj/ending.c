#include "formats/obj/ending.h"

#include "base/diagnostics.h"
#include "text/words.h"

#define TAIL_SIZE 4096
/* Some exporters write a C string's NUL, or pad to a block. A download that was given its full size
 * at the start has far more, or has them in the middle of a line. */
#define MOST_ZEROS_IN_LINE 3
#define MOST_ZEROS_AFTER_LINE 1024
#define LINES_OF_A_HABIT 8

/* What the words after a keyword have in common. */
typedef struct statement {
    pl_span keyword, last;
    size_t count;
    /* Of the words before the last: their slashes or decimals, or MIXED. */
    size_t slashes, decimals;
} statement;

#define MIXED SIZE_MAX

static char last_of(pl_span word) {
    return word.start[word.size - 1];
}

/* Fixed-width formats write "9/ 9", where words say nothing of corners. */
static size_t count_slashes(pl_span word) {
    size_t count = 0;
    for (size_t i = 0; i < word.size; i++) {
        count += word.start[i] == '/';
    }
    return last_of(word) == '/' ? MIXED : count;
}

static size_t count_decimals(pl_span word) {
    const char *point = memchr(word.start, '.', word.size);
    return point ? (size_t)(word.start + word.size - point) - 1 : 0;
}

static statement survey(pl_span line) {
    statement found = {.keyword = pl_take_word(&line)};
    for (pl_span word; (word = pl_take_word(&line)).size > 0; found.last = word) {
        if (found.count++ > 0) {
            size_t slashes = count_slashes(found.last), decimals = count_decimals(found.last);
            found.slashes = found.count == 2 || slashes == found.slashes ? slashes : MIXED;
            found.decimals = found.count == 2 || decimals == found.decimals ? decimals : MIXED;
        }
    }
    return found;
}

/* What the statements just above the last one have in common, as far back as they share its
 * keyword. */
typedef struct habit {
    size_t lines;
    size_t count, decimals; /* of their words, or MIXED */
    bool pads;              /* some number ends in a zero that it doesn't need */
} habit;

static void add_to_habit(habit *seen, pl_span keyword, pl_span line) {
    statement found = survey(line);
    if (!pl_span_equals(found.keyword, keyword) || found.count == 0 ||
        memchr(line.start, '#', line.size)) {
        *seen = (habit){0};
        return;
    }
    size_t decimals = count_decimals(found.last) == found.decimals ? found.decimals : MIXED;
    bool is_first = seen->lines++ == 0;
    seen->count = is_first || found.count == seen->count ? found.count : MIXED;
    seen->decimals = is_first || decimals == seen->decimals ? decimals : MIXED;
    seen->pads |= last_of(found.last) == '0';
}

static bool is_cut_vertex(statement own, habit above) {
    size_t least = !pl_span_is(own.keyword, "vt") ? 3 : above.count == 1 ? 1 : 2;
    bool is_settled = above.lines >= LINES_OF_A_HABIT && above.count != MIXED;
    if (own.count < (is_settled ? above.count : least) || strchr("+-eE", last_of(own.last))) {
        return true;
    }
    /* A program that pads to six decimals doesn't write two for the very last number. */
    return above.pads && own.decimals > 3 && own.decimals != MIXED &&
           own.decimals == above.decimals && count_decimals(own.last) < own.decimals;
}

static bool is_cut_element(statement own, habit above) {
    size_t least = pl_span_is(own.keyword, "p") ? 1 : pl_span_is(own.keyword, "l") ? 2 : 3;
    if (own.count < (above.count == 2 ? 2 : least) || last_of(own.last) == '-') {
        return true;
    }
    size_t slashes = count_slashes(own.last);
    return own.count > 1 && own.slashes != MIXED && (slashes == MIXED || slashes < own.slashes);
}

/* `above` is the text before the line. */
static bool is_cut(pl_span line, pl_span above) {
    statement own = survey(line);
    bool is_vertex = pl_span_is_among(own.keyword, "v vt vn");
    if (own.keyword.size == 0 || memchr(line.start, '#', line.size)) {
        return false;
    }
    if (!is_vertex && !pl_span_is_among(own.keyword, "f l p")) {
        return own.count == 0 && (pl_span_starts_with(pl_span_of("usemtl"), own.keyword) ||
                                  pl_span_starts_with(pl_span_of("mtllib"), own.keyword));
    }
    habit seen = {0};
    while (above.size > 0) {
        add_to_habit(&seen, own.keyword, pl_take_line(&above));
    }
    return own.count == 0 || last_of(own.last) == '\\' ||
           (is_vertex ? is_cut_vertex : is_cut_element)(own, seen);
}

/* The line that the file ends in. This reads all of it, so it is for errors. */
static uint64_t count_lines(pl_load *load, const pl_file *file) {
    char chunk[TAIL_SIZE];
    uint64_t feeds = 0, returns = 0;
    for (uint64_t at = 0; at < file->size && !pl_failed(load); at += sizeof chunk) {
        size_t size = (size_t)PL_MIN(file->size - at, sizeof chunk);
        size = pl_file_read(load, file, at, chunk, size) ? size : 0;
        for (size_t i = 0; i < size; i++) {
            feeds += chunk[i] == '\n';
            returns += chunk[i] == '\r';
        }
    }
    return 1 + (feeds > 0 ? feeds : returns);
}

bool pl_obj_check_ending(pl_load *load, const pl_file *file) {
    char tail[TAIL_SIZE];
    size_t size = (size_t)PL_MIN(file->size, sizeof tail);
    if (!pl_file_read(load, file, file->size - size, tail, size)) {
        return false;
    }
    size_t end = pl_trim_zeros((pl_span){tail, size}).size;
    bool ends_line = end > 0 && (tail[end - 1] == '\n' || tail[end - 1] == '\r');
    if (size - end > (ends_line ? MOST_ZEROS_AFTER_LINE : MOST_ZEROS_IN_LINE)) {
        return pl_fail(load, PLINTH_ERROR_DATA, pl_model_line(load, count_lines(load, file)),
                       PL_ZEROED_TAIL);
    }
    if (ends_line) {
        return true;
    }
    pl_span rest = {tail, end}, line = {tail, 0};
    if (size < file->size) {
        pl_take_line(&rest); /* its start is not here */
    }
    pl_span above = {rest.start, 0};
    while (rest.size > 0) {
        above.size = (size_t)(rest.start - above.start);
        line = pl_take_line(&rest);
    }
    return !is_cut(line, above) ||
           pl_fail(load, PLINTH_ERROR_DATA, pl_model_line(load, count_lines(load, file)),
                   "the file is cut off in the middle of '%.*s'; " PL_GET_IT_AGAIN,
                   PL_SPAN_ARGS(pl_trim(line)));
}
