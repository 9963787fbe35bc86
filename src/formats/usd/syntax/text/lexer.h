/* Splits a text layer into lexemes, one ahead of its reader. It knows no load, so a task may have
 * one: it notes its first fault, and then has only PL_USDA_END to give. */
#ifndef PL_FORMATS_USD_SYNTAX_TEXT_LEXER_H
#define PL_FORMATS_USD_SYNTAX_TEXT_LEXER_H

#include "formats/usd/syntax/layer.h"

/* The kind of a punctuation mark is the mark itself. */
enum {
    PL_USDA_END = 0,
    PL_USDA_WORD = 'a',   /* a keyword or a name, with any namespaces */
    PL_USDA_NUMBER = '0', /* anything that begins like one */
    PL_USDA_STRING = '"',
    PL_USDA_ASSET = '@',
    PL_USDA_PATH = '<'
};

typedef struct pl_usda_lexer {
    char kind;
    pl_span text;  /* of the lexeme, with its quotes */
    uint64_t line; /* on which it ends */
    const char *previous_end, *end;
    const char *fault; /* what was expected at `text`, or NULL */
} pl_usda_lexer;

/* Unlike pl_is_blank, not for the NULs that stand where a download has a gap. */
static inline bool pl_usda_is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* How many of the text's bytes are this one. */
size_t pl_usda_count_marks(pl_span text, char mark);

pl_usda_lexer pl_usda_begin(pl_span text);

/* Moves on to the next lexeme. */
void pl_usda_next(pl_usda_lexer *lexer);

/* Notes a fault at this lexeme. Returns false. */
bool pl_usda_expected(pl_usda_lexer *lexer, const char *what);

/* Moves on if the lexeme is of this kind. */
static inline bool pl_usda_take(pl_usda_lexer *lexer, char kind) {
    bool is_there = lexer->kind == kind;
    if (is_there) {
        pl_usda_next(lexer);
    }
    return is_there;
}

/* The same, but anything else is a fault. */
static inline bool pl_usda_need(pl_usda_lexer *lexer, char kind, const char *what) {
    return pl_usda_take(lexer, kind) || pl_usda_expected(lexer, what);
}

static inline bool pl_usda_is_at(const pl_usda_lexer *lexer, const char *word) {
    return pl_span_equals(lexer->text, pl_span_of(word));
}

static inline bool pl_usda_take_word(pl_usda_lexer *lexer, const char *word) {
    return pl_usda_is_at(lexer, word) && pl_usda_take(lexer, PL_USDA_WORD);
}

/* From the '[' of an array of numbers, moves past its ']' without looking at the numbers. */
bool pl_usda_skip_numbers(pl_usda_lexer *lexer, bool *has_comments);

/* Takes a word, a string or an asset's path, and undoes its escapes. NULL after a fault. */
const pl_usd_token *pl_usda_take_token(pl_usda_lexer *lexer, pl_usd_names *names, const char *what);

/* Where some of a layer's text is. This counts its lines from the start. */
pl_place pl_usda_place(const pl_usd_layer *layer, const char *at);

/* Fails the load if the lexer has a fault. False if the load has failed in any way. */
bool pl_usda_report(const pl_usd_layer *layer, const pl_usda_lexer *lexer);

#endif
