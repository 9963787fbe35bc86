/* A place in MTL text, from which statements are read word by word. Copy it to look ahead. */
#ifndef PL_FORMATS_MTL_WORDS_H
#define PL_FORMATS_MTL_WORDS_H

#include "base/span.h"

typedef struct pl_mtl_cursor {
    pl_span line; /* what is left of the current line */
    pl_span rest; /* the lines after it */
    uint64_t line_number;
} pl_mtl_cursor;

/* Moves to the next statement and takes its keyword. Empty at the end of the text. */
pl_span pl_mtl_take_keyword(pl_mtl_cursor *cursor);

/* Takes the statement's next word, from a continuation line if need be. Empty at its end. */
pl_span pl_mtl_take_word(pl_mtl_cursor *cursor);

/* These take the next word only if it is what they want. */
bool pl_mtl_take_this(pl_mtl_cursor *cursor, const char *word);
bool pl_mtl_take_number(pl_mtl_cursor *cursor, float *value);

/* Moves to the next line for as long as a lone backslash is all that is left of this one. */
void pl_mtl_skip_continuations(pl_mtl_cursor *cursor);

#endif
