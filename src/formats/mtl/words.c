/* Takes keywords, words and numbers from MTL text. */
#include "formats/mtl/words.h"

#include "text/number.h"
#include "text/words.h"

static void next_line(pl_mtl_cursor *cursor) {
    cursor->line = pl_trim(pl_take_line(&cursor->rest));
    cursor->line_number++;
}

void pl_mtl_skip_continuations(pl_mtl_cursor *cursor) {
    cursor->line = pl_trim(cursor->line);
    while (pl_span_equals(cursor->line, pl_span_of("\\"))) {
        next_line(cursor);
    }
}

pl_span pl_mtl_take_word(pl_mtl_cursor *cursor) {
    pl_mtl_skip_continuations(cursor);
    pl_span word = pl_take_word(&cursor->line);
    const char *comment = pl_find_comment(word);
    if (comment) {
        cursor->line.size = 0;
        return pl_span_between(word.start, comment);
    }
    /* A backslash that touches the line's last word is left to be read as a lone one. */
    if (cursor->line.size == 0 && word.size > 1 && word.start[word.size - 1] == '\\') {
        word.size--;
        cursor->line = (pl_span){word.start + word.size, 1};
    }
    return word;
}

pl_span pl_mtl_take_keyword(pl_mtl_cursor *cursor) {
    pl_span keyword = {cursor->rest.start, 0};
    while (keyword.size == 0 && cursor->rest.size > 0) {
        next_line(cursor);
        /* Libraries that were joined end to end have a mark at each seam. */
        cursor->line = pl_skip_byte_order_mark(cursor->line);
        keyword = pl_mtl_take_word(cursor);
    }
    return keyword;
}

bool pl_mtl_take_this(pl_mtl_cursor *cursor, const char *word) {
    pl_mtl_cursor ahead = *cursor;
    if (!pl_span_is(pl_mtl_take_word(&ahead), word)) {
        return false;
    }
    *cursor = ahead;
    return true;
}

bool pl_mtl_take_number(pl_mtl_cursor *cursor, float *value) {
    pl_mtl_cursor ahead = *cursor;
    pl_span word = pl_mtl_take_word(&ahead);
    if (word.size > 1 && word.start[word.size - 1] == ',') {
        word.size--;
    }
    float number;
    if (!pl_parse_float(word, &number)) {
        return false;
    }
    *value = number;
    *cursor = ahead;
    return true;
}
