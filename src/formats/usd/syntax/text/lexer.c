/* Finds where lexemes end, and undoes the escapes in strings. Line ends only part statements, which
 * is never in doubt without them, so they are blanks here. */
#include "formats/usd/syntax/text/lexer.h"

#include "text/words.h"

#define STRETCH 128

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Any character beyond ASCII may be in a name. */
static bool is_letter(char c) {
    return (unsigned char)((c | 0x20) - 'a') < 26 || c == '_' || (unsigned char)c >= 0x80;
}

static bool is_in_number(char c) {
    return is_digit(c) || c == '.' || c == '-' || c == '+' || is_letter(c);
}

static bool begins(const char *at, const char *end, const char *text) {
    return pl_span_starts_with(pl_span_between(at, end), pl_span_of(text));
}

/* The inner loop has no branch, so that compilers give it vectors. */
size_t pl_usda_count_marks(pl_span text, char mark) {
    size_t count = 0, at = 0;
    for (; text.size - at >= STRETCH; at += STRETCH) {
        uint8_t found = 0;
        for (size_t i = 0; i < STRETCH; i++) {
            found = (uint8_t)(found + (text.start[at + i] == mark));
        }
        count += found;
    }
    for (; at < text.size; at++) {
        count += text.start[at] == mark;
    }
    return count;
}

bool pl_usda_expected(pl_usda_lexer *lexer, const char *what) {
    lexer->fault = lexer->fault ? lexer->fault : what;
    lexer->kind = PL_USDA_END;
    return false;
}

static bool expected_at(pl_usda_lexer *lexer, const char *at, const char *what) {
    lexer->text = (pl_span){at, at < lexer->end};
    return pl_usda_expected(lexer, what);
}

/* Returns the end of the comment at `start`: that itself if there is none, and NULL if it has no
 * end. */
static const char *skip_comment(pl_usda_lexer *lexer, const char *start) {
    const char *at = start, *end = lexer->end;
    if (*at == '#' || begins(at, end, "//")) {
        while (at < end && *at != '\n' && *at != '\r') {
            at++;
        }
    } else if (begins(at, end, "/*")) {
        for (at += 2; !begins(at, end, "*/"); at++) {
            if (at == end) {
                expected_at(lexer, start, "the end of this comment");
                return NULL;
            }
            lexer->line += *at == '\n';
        }
        at += 2;
    }
    return at;
}

/* These return the end of the lexeme that starts at `at`, or NULL if it has none. */

static const char *end_of_line_until(const char *at, const char *end, char last) {
    for (at++; at < end && *at != '\n'; at++) {
        if (*at == last) {
            return at + 1;
        }
    }
    return NULL;
}

static size_t count_quotes(const char *at, const char *end) {
    return end - at >= 3 && at[1] == at[0] && at[2] == at[0] ? 3 : 1;
}

static const char *end_of_string(const char *at, const char *end) {
    char quote = *at;
    size_t quotes = count_quotes(at, end);
    for (at += quotes; at < end && (quotes == 3 || *at != '\n'); at++) {
        if (*at == quote && count_quotes(at, end) >= quotes) {
            return at + quotes;
        }
        at += *at == '\\' && at + 1 < end;
    }
    return NULL;
}

static const char *end_of_asset(const char *at, const char *end) {
    if (count_quotes(at, end) == 1) {
        return end_of_line_until(at, end, '@');
    }
    for (at += 3; at < end && *at != '\n'; at++) {
        if (begins(at, end, "\\@@@")) {
            at += 3;
        } else if (begins(at, end, "@@@")) { /* the path itself may end in one or two more */
            return at + 3 + begins(at, end, "@@@@") + begins(at, end, "@@@@@");
        }
    }
    return NULL;
}

static const char *end_of_lexeme(pl_usda_lexer *lexer, const char *at) {
    const char *start = at, *end = lexer->end;
    char c = *at++;
    lexer->kind = c;
    if (is_letter(c)) {
        lexer->kind = PL_USDA_WORD;
        while (at < end && (is_letter(*at) || is_digit(*at) || *at == ':')) {
            at++;
        }
    } else if (is_digit(c) || c == '-' || c == '+' || (c == '.' && at < end && is_digit(*at))) {
        lexer->kind = PL_USDA_NUMBER;
        while (at < end && is_in_number(*at)) {
            at++;
        }
    } else if (c == '"' || c == '\'') {
        lexer->kind = PL_USDA_STRING;
        at = end_of_string(start, end);
        lexer->line += at ? pl_usda_count_marks(pl_span_between(start, at), '\n') : 0;
    } else if (c == '@' || c == '<') {
        at = c == '@' ? end_of_asset(start, end) : end_of_line_until(start, end, '>');
    }
    return at;
}

void pl_usda_next(pl_usda_lexer *lexer) {
    if (lexer->fault) {
        return;
    }
    const char *at = lexer->previous_end = lexer->text.start + lexer->text.size;
    while (at < lexer->end && (pl_usda_is_space(*at) || *at == '#' || *at == '/')) {
        lexer->line += *at == '\n';
        const char *after = pl_usda_is_space(*at) ? at + 1 : skip_comment(lexer, at);
        if (!after) {
            return;
        }
        if (after == at) {
            break;
        }
        at = after;
    }
    lexer->kind = PL_USDA_END;
    const char *after = at < lexer->end ? end_of_lexeme(lexer, at) : at;
    if (!after) {
        expected_at(lexer, at,
                    lexer->kind == PL_USDA_STRING ? "the end of this string"
                                                  : "the end of this path");
    } else if (after > at && pl_is_blank(*at)) {
        expected_at(lexer, at, "text");
    } else {
        lexer->text = pl_span_between(at, after);
    }
}

pl_usda_lexer pl_usda_begin(pl_span text) {
    pl_usda_lexer lexer = {.text = {text.start, 0}, .line = 1, .end = text.start + text.size};
    pl_usda_next(&lexer);
    return lexer;
}

/* ---- Arrays of numbers --------------------------------------------------------------------- */

/* Skips whole stretches that have only digits, blanks, signs and the like. The inner loop has no
 * branch, so that compilers give it vectors. */
static const char *skip_plain_stretches(pl_usda_lexer *lexer, const char *at) {
    for (; lexer->end - at >= STRETCH; at += STRETCH) {
        uint8_t lines = 0, others = 0;
        for (size_t i = 0; i < STRETCH; i++) {
            uint8_t c = (uint8_t)at[i];
            lines = (uint8_t)(lines + (c == '\n'));
            others |= (uint8_t)(((c > '9') & (c != 'e')) | (c == '#') | (c == '/'));
        }
        if (others) {
            break;
        }
        lexer->line += lines;
    }
    return at;
}

bool pl_usda_skip_numbers(pl_usda_lexer *lexer, bool *has_comments) {
    const char *at = lexer->text.start + 1, *next_try = at;
    while (at < lexer->end && *at != ']') {
        if (at >= next_try) {
            at = skip_plain_stretches(lexer, at);
            next_try = at + PL_MIN(lexer->end - at, STRETCH);
        } else if ((unsigned char)*at >= 0x80 || (*at > '9' && !is_letter(*at))) {
            break;
        } else {
            lexer->line += *at == '\n';
            const char *after = *at == '#' || *at == '/' ? skip_comment(lexer, at) : at;
            if (!after) {
                return false;
            }
            *has_comments |= after > at;
            at = PL_MAX(after, at + 1);
        }
    }
    if (at == lexer->end || *at != ']') {
        return expected_at(lexer, at, "a number or the ']' that ends the array");
    }
    lexer->text = (pl_span){at, 1};
    pl_usda_next(lexer);
    return true;
}

/* ---- Strings ------------------------------------------------------------------------------- */

/* Removes what follows a backslash from `left`, which is not empty, and returns its meaning. */
static char take_escape(pl_span *left) {
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    char c = *left->start;
    if (c != 'x' && (c < '0' || c > '7')) {
        pl_take_bytes(left, 1);
        const char *letter = memchr(letters, c, sizeof letters - 1);
        return *(letter ? &meanings[letter - letters] : &c);
    }
    int base = c == 'x' ? 16 : 8, value = 0;
    pl_take_bytes(left, c == 'x');
    for (int i = c == 'x'; i < 3 && left->size > 0; i++) {
        int digit = pl_hex_digit(*left->start);
        if (digit < 0 || digit >= base) {
            break;
        }
        value = value * base + digit;
        pl_take_bytes(left, 1);
    }
    return (char)value;
}

static const pl_usd_token *intern_unescaped(pl_usd_names *names, pl_span left, bool is_asset) {
    char *plain = pl_allocate(names->load, left.size, 1);
    if (!plain) {
        return NULL;
    }
    size_t size = 0;
    while (left.size > 0) {
        char c = *pl_take_bytes(&left, 1).start;
        if (c == '\\' && !is_asset && left.size > 0) {
            plain[size++] = take_escape(&left);
        } else if (c != '\\' || !pl_span_starts_with(left, pl_span_of("@@@"))) {
            plain[size++] = c;
        }
    }
    const pl_usd_token *token = pl_usd_intern(names, (pl_span){plain, size});
    pl_release(names->load, plain);
    return token;
}

const pl_usd_token *pl_usda_take_token(pl_usda_lexer *lexer, pl_usd_names *names,
                                       const char *what) {
    pl_span text = lexer->text;
    char kind = lexer->kind;
    if (kind == PL_USDA_STRING || kind == PL_USDA_ASSET) {
        size_t quotes = count_quotes(text.start, text.start + text.size);
        text = (pl_span){text.start + quotes, text.size - 2 * quotes};
    } else if (kind != PL_USDA_WORD) {
        pl_usda_expected(lexer, what);
        return NULL;
    }
    pl_usda_next(lexer);
    return memchr(text.start, '\\', text.size)
               ? intern_unescaped(names, text, kind == PL_USDA_ASSET)
               : pl_usd_intern(names, text);
}

/* ---- Faults -------------------------------------------------------------------------------- */

pl_place pl_usda_place(const pl_usd_layer *layer, const char *at) {
    pl_span before = pl_span_between(layer->text.bytes, at);
    return (pl_place){.file = layer->file.path, .line = 1 + pl_usda_count_marks(before, '\n')};
}

bool pl_usda_report(const pl_usd_layer *layer, const pl_usda_lexer *lexer) {
    pl_load *load = layer->names->load;
    if (!lexer->fault || pl_failed(load)) {
        return !pl_failed(load);
    }
    const char *at = lexer->text.start;
    const char *file_end = (const char *)layer->text.bytes + layer->text.size;
    pl_place place = pl_usda_place(layer, at);
    if (at == file_end) {
        return pl_fail(load, PLINTH_ERROR_DATA, place,
                       "the file is unfinished: expected %s; " PL_GET_IT_AGAIN, lexer->fault);
    }
    if (*at == '\0') {
        return pl_fail(load, PLINTH_ERROR_DATA, place, PL_ZEROED_TAIL);
    }
    pl_span rest = {at, (size_t)PL_MIN(file_end - at, 24)};
    pl_span quoted = pl_take_line(&rest);
    return pl_fail(load, PLINTH_ERROR_DATA, place, "expected %s at '%.*s'", lexer->fault,
                   PL_SPAN_ARGS(quoted));
}
