/* Splits JSON into tokens and checks its grammar (RFC 8259), in one pass with no recursion.
 *
 * Three things that real files have are let through: control characters in a string, bytes there
 * that aren't UTF-8, and padding of NULs after the end. A NUL anywhere else is where an unfinished
 * download stops, so it counts as the end of the text. */
#include "base/array.h"
#include "base/limits.h"
#include "text/json/tokens.h"
#include "text/padded_number.h"
#include "text/words.h"

/* So that no container's count overflows its token. */
#define MOST_TOKENS (UINT32_MAX / PL_JSON_ITEM)

/* ---- Errors -------------------------------------------------------------------------------- */

static char peek(const char *at, const char *end) {
    return (char)(at < end ? *at : '\0');
}

static pl_place place_of(const pl_json_document *document, const char *at) {
    return pl_json_place_at(document, (size_t)(at - document->text.start));
}

static bool fail_cut_off(const pl_json_document *document, const char *at) {
    return pl_fail(document->load, PLINTH_ERROR_DATA, place_of(document, at),
                   "the JSON stops before its end; the file may be cut off");
}

static bool fail_invalid(const pl_json_document *document, const char *at, const char *what) {
    pl_span rest = pl_span_between(at, document->text.start + document->text.size);
    rest.size = PL_MIN(rest.size, 24);
    return pl_fail(document->load, PLINTH_ERROR_DATA, place_of(document, at),
                   "the JSON is not valid: %s at '%.*s'", what, (int)pl_take_line(&rest).size, at);
}

static PL_NOINLINE bool fail_expecting(const pl_json_document *document, const char *at,
                                       const char *what) {
    return peek(at, document->text.start + document->text.size) == '\0'
               ? fail_cut_off(document, at)
               : fail_invalid(document, at, what);
}

/* A number or literal that runs to the end of the text, as "1." or "tru" may, was cut off. */
static PL_NOINLINE bool fail_word(const pl_json_document *document, const char *word) {
    const char *end = document->text.start + document->text.size;
    const char *at = word;
    if (strchr("-0123456789tfn", peek(word, end))) {
        while (!pl_is_blank(peek(at, end)) && !strchr(",]}", *at)) {
            at++;
        }
    }
    return peek(at, end) == '\0' ? fail_cut_off(document, word)
                                 : fail_invalid(document, word, "expected a value");
}

/* ---- Blanks, strings and numbers, eight bytes at a time ------------------------------------ */

static bool is_json_blank(char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

/* Moves `*at` to the next byte that is no blank, and returns it. */
PL_SPECIALIZED char skip_blanks(const char **at, const char *end) {
    char c = peek(*at, end);
    while (PL_UNLIKELY((uint8_t)c <= ' ') && is_json_blank(c)) {
        ++*at;
        if (c == '\n' && end - *at >= 8) { /* an indentation follows */
            *at += pl_lowest_bit((pl_load_u64(*at) ^ PL_EACH_BYTE(' ')) | UINT64_C(1) << 56) / 8;
        }
        c = peek(*at, end);
    }
    return c;
}

/* Sets the top bit of the first byte that is below `limit`, and of none before it: subtracting
 * makes such a byte wrap, as 0x00 - 1 = 0xFF does. */
static uint64_t mark_first_below(uint64_t bytes, uint8_t limit) {
    return (bytes - PL_EACH_BYTE(limit)) & ~bytes & PL_EACH_BYTE(0x80);
}

/* Flipping bit 1 turns the quote, 0x22, into 0x20, and the space and '!' into 0x22 and 0x23. So one
 * comparison finds quotes and control characters. */
static uint64_t mark_first_special(uint64_t bytes) {
    return mark_first_below(bytes ^ PL_EACH_BYTE(0x02), 0x21) |
           mark_first_below(bytes ^ PL_EACH_BYTE('\\'), 1);
}

/* Of the escape whose backslash is at `at`. 0 if it is none, and -1 if the text ends in it. */
static int escape_size(const char *at, const char *end) {
    char letter = peek(at + 1, end);
    if (letter != 'u') {
        return letter == '\0' ? -1 : strchr("\"\\/bfnrt", letter) ? 2 : 0;
    }
    for (int i = 2; i < 6; i++) {
        char digit = peek(at + i, end);
        if (pl_hex_digit(digit) < 0) {
            return digit == '\0' ? -1 : 0;
        }
    }
    return 6;
}

/* The first quote, backslash or NUL, or `end`. It searches a piece at a time, so that a data URI
 * passes through the cache once. */
static const char *find_special(const char *at, const char *end) {
    for (size_t piece = 64; at < end; piece = PL_MIN(2 * piece, 16384)) {
        const char *limit = at + PL_MIN(piece, (size_t)(end - at));
        const char *first = limit;
        for (int i = 0; i < 3; i++) {
            const char *found = memchr(at, "\"\\"[i], (size_t)(first - at));
            first = found ? found : first;
        }
        if (first < limit) {
            return first;
        }
        at = limit;
    }
    return end;
}

/* Takes any string, however long or odd. Returns what follows it, or NULL if the load failed. */
static PL_NOINLINE const char *take_any_string(const pl_json_document *document, const char *quote,
                                               pl_json_token *token) {
    const char *end = document->text.start + document->text.size;
    const char *at = find_special(quote + 1, end);
    while (peek(at, end) != '"') {
        int size = peek(at, end) == '\\' ? escape_size(at, end) : -1;
        if (size < 0) {
            fail_cut_off(document, quote);
            return NULL;
        }
        if (size == 0) {
            fail_invalid(document, quote, "a backslash must be doubled in the string");
            return NULL;
        }
        token->kind = PL_JSON_ESCAPED_STRING;
        at = find_special(at + size, end);
    }
    token->size = (uint32_t)(at - quote - 1);
    return at + 1;
}

/* Skips one digit or more, or returns NULL. Flipping 0x30 makes the digits 0 to 9, and adding 0x76
 * then takes any other byte to 0x80 or beyond. */
PL_SPECIALIZED const char *skip_digits(const char *at, const char *end) {
    if ((uint8_t)(peek(at, end) - '0') > 9) {
        return NULL;
    }
    for (at++; end - at >= 8; at += 8) {
        uint64_t values = pl_load_u64(at) ^ PL_EACH_BYTE('0');
        uint64_t others = ((values + PL_EACH_BYTE(0x76)) | values) & PL_EACH_BYTE(0x80);
        if (others) {
            return at + pl_lowest_bit(others) / 8;
        }
    }
    while ((uint8_t)(peek(at, end) - '0') <= 9) {
        at++;
    }
    return at;
}

/* These two return NULL if the text has no such thing. */
PL_SPECIALIZED const char *skip_number(const char *at, const char *end) {
    at += peek(at, end) == '-';
    at = peek(at, end) == '0' ? at + 1 : skip_digits(at, end);
    if (at && peek(at, end) == '.') {
        at = skip_digits(at + 1, end);
    }
    if (at && (peek(at, end) | 0x20) == 'e') {
        char sign = peek(at + 1, end);
        at = skip_digits(at + 1 + (sign == '-' || sign == '+'), end);
    }
    return at;
}

static const char *skip_literal(const char *at, const char *end) {
    pl_span literal = pl_span_of(*at == 't' ? "true" : *at == 'f' ? "false" : "null");
    return pl_span_starts_with(pl_span_between(at, end), literal) ? at + literal.size : NULL;
}

/* ---- The grammar --------------------------------------------------------------------------- */

/* Every function that takes one is inlined, so that it lives in registers. */
typedef struct json_tokenizer {
    pl_json_document *document;
    const char *text, *at, *end;
    pl_json_token *tokens;
    size_t count, capacity;

    /* The innermost container that is open. Until it closes, its token's size holds the number of
     * the one around it, so the tokens serve as the stack. */
    size_t container;
    size_t item; /* its latest item or key */
    char closer; /* its closing bracket, or NUL outside all containers */
    size_t depth;
} json_tokenizer;

/* Returns the new capacity, or 0 if the load failed. */
static PL_NOINLINE size_t grow_tokens(pl_json_document *document, size_t count) {
    pl_load *load = document->load;
    size_t capacity = count;
    if (count + 2 > MOST_TOKENS) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                       "the JSON has more than 2^29 names and values");
    }
    /* Enough for most files. Those that hold their buffers need far less, so the room is limited
     * unless it costs nothing until it is used. */
    size_t usual = document->text.size / 5 + 16;
    if (count == 0) {
        document->tokens = pl_allocate_if_plentiful(load, usual, sizeof *document->tokens);
        if (document->tokens) {
            return usual;
        }
    }
    return pl_array_grow(load, &document->tokens, &capacity, count, PL_MIN(usual, (size_t)1 << 20),
                         sizeof *document->tokens)
               ? PL_MIN(capacity, MOST_TOKENS)
               : 0;
}

/* For a key and a value. */
PL_SPECIALIZED bool reserve_tokens(json_tokenizer *state) {
    if (PL_UNLIKELY(state->count + 2 > state->capacity)) {
        state->capacity = grow_tokens(state->document, state->count);
        state->tokens = state->document->tokens;
        return state->capacity > 0;
    }
    return true;
}

PL_SPECIALIZED pl_json_token *add_token(json_tokenizer *state, const char *start, size_t size,
                                        pl_json_type type) {
    pl_json_token *token = &state->tokens[state->count++];
    *token = (pl_json_token){(uint32_t)(start - state->text), (uint32_t)size, 0, type};
    return token;
}

PL_SPECIALIZED bool take_string(json_tokenizer *state) {
    enum {
        SHORT = 32
    };
    const char *start = state->at + 1;
    if (PL_LIKELY(state->end - start >= SHORT)) {
        PL_UNROLLED
        for (size_t size = 0; size < SHORT; size += 8) {
            uint64_t marks = mark_first_special(pl_load_u64(start + size));
            if (marks) {
                size_t found = size + pl_lowest_bit(marks) / 8;
                if (PL_UNLIKELY(start[found] != '"')) {
                    break;
                }
                add_token(state, start, found, PL_JSON_STRING);
                state->at = start + found + 1;
                return true;
            }
        }
    }
    state->at =
        take_any_string(state->document, state->at, add_token(state, start, 0, PL_JSON_STRING));
    return state->at != NULL;
}

PL_SPECIALIZED bool take_key(json_tokenizer *state) {
    if (skip_blanks(&state->at, state->end) != '"') {
        return fail_expecting(state->document, state->at, "expected a name in quotes");
    }
    if (!take_string(state)) {
        return false;
    }
    if (skip_blanks(&state->at, state->end) != ':') {
        return fail_expecting(state->document, state->at, "expected a colon");
    }
    state->at++;
    return true;
}

/* A number, true, false or null. */
PL_SPECIALIZED bool take_word(json_tokenizer *state, char first) {
    const char *start = state->at;
    const char *end =
        first > '9' ? skip_literal(start, state->end) : skip_number(start, state->end);
    if (!end) {
        return fail_word(state->document, start);
    }
    char next = peek(end, state->end);
    if (next != ',' && next != state->closer && next != '}' && next != ']' &&
        !is_json_blank(next)) {
        return fail_word(state->document, start);
    }
    add_token(state, start, (size_t)(end - start),
              first <= '9'   ? PL_JSON_NUMBER
              : first == 'n' ? PL_JSON_NULL
                             : PL_JSON_BOOL);
    state->at = end;
    return true;
}

PL_SPECIALIZED bool open_container(json_tokenizer *state, bool is_object, size_t *deepest) {
    if (PL_UNLIKELY(++state->depth > *deepest)) {
        pl_load *load = state->document->load;
        if (pl_is_too_deep(load, ++*deepest)) {
            return pl_fail_too_deep(load, place_of(state->document, state->at), "the JSON is");
        }
    }
    add_token(state, state->at++, state->container, is_object ? PL_JSON_OBJECT : PL_JSON_ARRAY);
    state->container = state->count - 1;
    state->closer = is_object ? '}' : ']';
    return true;
}

PL_SPECIALIZED void close_container(json_tokenizer *state) {
    pl_json_token *closed = &state->tokens[state->container];
    bool is_member = state->tokens[closed->size].kind % PL_JSON_ITEM == PL_JSON_OBJECT;
    state->item = state->container - is_member;
    state->container = closed->size;
    state->closer = (char)(--state->depth == 0 ? '\0' : is_member ? '}' : ']');
    closed->size = (uint32_t)(++state->at - state->text) - closed->start;
}

PL_SPECIALIZED void begin_item(json_tokenizer *state) {
    state->item = state->count;
    state->tokens[state->container].kind += PL_JSON_ITEM;
}

/* Takes the brackets that close after a value, and then a comma unless the last has closed. */
PL_SPECIALIZED bool end_value(json_tokenizer *state) {
    while (state->closer != '\0') {
        char c = skip_blanks(&state->at, state->end);
        if (c == ',') {
            state->at++;
            state->tokens[state->item].next = (uint32_t)state->count;
            begin_item(state);
            break;
        }
        if (c != state->closer) {
            return fail_expecting(state->document, state->at,
                                  "expected a comma or a closing bracket");
        }
        close_container(state);
    }
    return true;
}

bool pl_json_tokenize(pl_json_document *document) {
    const char *text = document->text.start;
    json_tokenizer state = {
        .document = document, .text = text, .at = text, .end = text + document->text.size};
    size_t deepest = 0;
    do {
        if (!reserve_tokens(&state) || (state.closer == '}' && !take_key(&state))) {
            return false;
        }
        char first = skip_blanks(&state.at, state.end);
        if (first == '{' || first == '[') {
            if (!open_container(&state, first == '{', &deepest)) {
                return false;
            }
            if (skip_blanks(&state.at, state.end) != state.closer) {
                begin_item(&state);
                continue;
            }
        } else if (!(first == '"' ? take_string(&state) : take_word(&state, first))) {
            return false;
        }
        if (!end_value(&state)) {
            return false;
        }
    } while (state.closer != '\0');
    document->token_count = state.count;
    pl_span rest = pl_trim(pl_span_between(state.at, state.end));
    return rest.size == 0 || fail_invalid(document, rest.start, "there is more after its end");
}
