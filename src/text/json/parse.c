/* jsmn finds the tokens. Even when strict it takes "[1 2]" and "{"a",}", and deep nesting costs it
 * quadratic time, so it is run a few tokens at a time, and the grammar is checked behind it. */
#include "base/array.h"
#include "base/limits.h"
#include "text/json/tokens.h"
#include "text/words.h"

#define TOKENS_PER_STEP 256

static uint32_t count_newlines(const char *text, size_t size) {
    uint32_t count = 0;
    for (size_t i = 0; i < size; i++) {
        count += text[i] == '\n';
    }
    return count;
}

pl_place pl_json_place_at(const pl_json_document *document, size_t position) {
    if (document->offset > 0) {
        return (pl_place){.file = document->load->path, .offset = document->offset + position};
    }
    size_t rest = position % PL_JSON_LINE_STEP;
    return pl_model_line(document->load,
                         1 + (uint64_t)document->newlines[position / PL_JSON_LINE_STEP] +
                             count_newlines(document->text.start + position - rest, rest));
}

void pl_json_release(pl_json root) {
    if (pl_json_exists(root)) {
        pl_release(root.document->load, root.document->tokens);
        pl_release(root.document->load, root.document->newlines);
    }
}

#ifdef PL_HAS_JSMN

#define JSMN_STATIC
#define JSMN_STRICT
#define JSMN_PARENT_LINKS
#include <jsmn.h>

_Static_assert(sizeof(jsmntok_t) == sizeof(pl_json_token), "tokens are converted where they lie");

typedef enum expectation {
    VALUE,
    KEY,
    COLON,
    COMMA,
    NOTHING
} expectation;

typedef struct checker {
    const pl_json_document *document;
    size_t position;
    expectation expected;
    bool may_close;
    PL_ARRAY(char) closers; /* of the containers that are open */
} checker;

static bool fail_at(const pl_json_document *document, size_t position, const char *what) {
    pl_span rest = {document->text.start + position, PL_MIN(document->text.size - position, 24)};
    return pl_fail(document->load, PLINTH_ERROR_DATA, pl_json_place_at(document, position),
                   "the JSON is not valid: %s at '%.*s'", what,
                   (int)pl_take_line(&(pl_span){rest.start, rest.size}).size, rest.start);
}

static bool fail_unexpected(const checker *check) {
    static const char *const messages[] = {[VALUE] = "expected a value",
                                           [KEY] = "expected a name in quotes",
                                           [COLON] = "expected a colon",
                                           [COMMA] = "expected a comma or a closing bracket",
                                           [NOTHING] = "there is more after its end"};
    return fail_at(check->document, check->position, messages[check->expected]);
}

static void end_value(checker *check) {
    check->expected = check->closers.count > 0 ? COMMA : NOTHING;
    check->may_close = check->closers.count > 0;
}

/* Takes what lies between two tokens. */
static bool check_punctuation(checker *check, size_t end) {
    for (; check->position < end; check->position++) {
        char c = check->document->text.start[check->position];
        if (c == ':' && check->expected == COLON) {
            check->expected = VALUE;
        } else if (c == ',' && check->expected == COMMA) {
            check->expected = PL_LAST(&check->closers) == '}' ? KEY : VALUE;
            check->may_close = false;
        } else if (check->may_close && c == PL_LAST(&check->closers)) {
            check->closers.count--;
            end_value(check);
        } else if (!pl_is_blank(c)) {
            return fail_unexpected(check);
        }
    }
    return true;
}

/* Skips one digit or more, or returns NULL. Something else than a digit follows every number. */
static const char *skip_digits(const char *at) {
    const char *start = at;
    while (*at >= '0' && *at <= '9') {
        at++;
    }
    return at > start ? at : NULL;
}

static bool is_primitive(pl_span word) {
    const char *at = word.start;
    if (*at > '9') {
        return pl_span_equals(word, pl_span_of(*at == 't'   ? "true"
                                               : *at == 'f' ? "false"
                                                            : "null"));
    }
    at += *at == '-';
    at = *at == '0' ? at + 1 : skip_digits(at);
    if (at && *at == '.') {
        at = skip_digits(at + 1);
    }
    if (at && (*at == 'e' || *at == 'E')) {
        at = skip_digits(at + 1 + (at[1] == '-' || at[1] == '+'));
    }
    return at == word.start + word.size;
}

static bool open_container(checker *check, bool is_object) {
    pl_load *load = check->document->load;
    if (pl_is_too_deep(load, check->closers.count + 1)) {
        return pl_fail_too_deep(load, pl_json_place_at(check->document, check->position),
                                "the JSON is");
    }
    if (!PL_APPEND(load, &check->closers, is_object ? '}' : ']')) {
        return false;
    }
    check->expected = is_object ? KEY : VALUE;
    check->may_close = true;
    check->position++;
    return true;
}

static bool check_token(checker *check, const jsmntok_t *token) {
    bool quoted = token->type == JSMN_STRING;
    if (!check_punctuation(check, (size_t)token->start - quoted)) {
        return false;
    }
    if (quoted && check->expected == KEY) {
        check->expected = COLON;
        check->may_close = false;
    } else if (check->expected == VALUE &&
               (token->type == JSMN_OBJECT || token->type == JSMN_ARRAY)) {
        return open_container(check, token->type == JSMN_OBJECT);
    } else if (check->expected == VALUE &&
               (quoted || is_primitive((pl_span){check->document->text.start + token->start,
                                                 (size_t)(token->end - token->start)}))) {
        end_value(check);
    } else {
        return fail_unexpected(check);
    }
    check->position = (size_t)token->end + quoted;
    return true;
}

/* `stop` is where jsmn gave its `result`. */
static bool check_ending(checker *check, int result, size_t stop) {
    const pl_json_document *document = check->document;
    if (!check_punctuation(check, stop)) {
        return false;
    }
    if (check->expected == NOTHING) {
        pl_span rest = {document->text.start + stop, document->text.size - stop};
        return pl_trim(rest).size == 0 || fail_unexpected(check);
    }
    if (result != JSMN_ERROR_INVAL) {
        return pl_fail(document->load, PLINTH_ERROR_DATA, pl_json_place_at(document, stop),
                       "the JSON stops before its end; the file may be cut off");
    }
    return document->text.start[stop] == '"' && check->expected <= KEY
               ? fail_at(document, stop, "a backslash must be doubled in the string")
               : fail_unexpected(check);
}

static pl_json_type type_of(const jsmntok_t *token, char first) {
    switch (token->type) {
    case JSMN_OBJECT: return PL_JSON_OBJECT;
    case JSMN_ARRAY: return PL_JSON_ARRAY;
    case JSMN_STRING: return PL_JSON_STRING;
    default: return first == 'n' ? PL_JSON_NULL : first > '9' ? PL_JSON_BOOL : PL_JSON_NUMBER;
    }
}

/* A container or key that has had some of its items converted, and the first of those. */
typedef struct open_parent {
    int parent;
    uint32_t item;
} open_parent;

/* Turns links to parents into links to siblings, going backward. */
static bool convert_tokens(pl_json_document *document, jsmntok_t *tokens, size_t count,
                           size_t most_depth) {
    const char *text = document->text.start;
    bool any_escapes = memchr(text, '\\', document->text.size) != NULL;
    open_parent *open = pl_allocate(document->load, 2 * most_depth + 2, sizeof *open);
    if (!open) {
        return false;
    }
    open[0] = (open_parent){-1, 0};
    size_t top = 0;
    document->tokens = (pl_json_token *)tokens;
    for (size_t i = count; i-- > 0;) {
        jsmntok_t token;
        memcpy(&token, &tokens[i], sizeof token);
        top -= open[top].parent == (int)i;
        bool has_next = open[top].parent == token.parent;
        document->tokens[i] = (pl_json_token){
            .start = (uint32_t)token.start,
            .end = (uint32_t)token.end,
            .count = (uint32_t)token.size,
            .next = has_next ? open[top].item : 0,
            .type = (uint16_t)type_of(&token, text[token.start]),
            .has_escapes = any_escapes && token.type == JSMN_STRING &&
                           memchr(text + token.start, '\\', (size_t)(token.end - token.start))};
        top += !has_next;
        open[top].parent = token.parent;
        open[top].item = (uint32_t)i;
    }
    document->token_count = count;
    pl_release(document->load, open);
    return true;
}

static bool tokenize(pl_json_document *document) {
    pl_load *load = document->load;
    pl_span text = document->text;
    PL_ARRAY(jsmntok_t) tokens = {0};
    checker check = {.document = document};
    jsmn_parser parser;
    jsmn_init(&parser);
    /* Enough for most files, unless they are large because they hold their buffers. */
    size_t room = PL_MIN(text.size / 5, (size_t)1 << 20) + TOKENS_PER_STEP;
    int result = JSMN_ERROR_NOMEM;
    for (; result == JSMN_ERROR_NOMEM; room = TOKENS_PER_STEP) {
        if (!PL_RESERVE(load, &tokens, room)) {
            return false;
        }
        result = jsmn_parse(&parser, text.start, text.size, tokens.items,
                            parser.toknext + TOKENS_PER_STEP);
        for (; tokens.count < parser.toknext; tokens.count++) {
            if (!check_token(&check, &tokens.items[tokens.count])) {
                return false;
            }
        }
    }
    return check_ending(&check, result, parser.pos) &&
           convert_tokens(document, tokens.items, tokens.count, check.closers.capacity);
}

#else

static bool tokenize(pl_json_document *document) {
    return pl_fail(document->load, PLINTH_ERROR_FORMAT, pl_whole_model(document->load),
                   "reading glTF needs jsmn, which this build of plinth lacks");
}

#endif

/* So that a line's number is quick to find, however many warnings ask for one. */
static bool index_lines(pl_json_document *document) {
    size_t steps = document->text.size / PL_JSON_LINE_STEP;
    uint32_t *newlines = pl_allocate(document->load, steps + 1, sizeof *newlines);
    if (!newlines) {
        return false;
    }
    newlines[0] = 0;
    for (size_t i = 0; i < steps; i++) {
        const char *step = document->text.start + i * PL_JSON_LINE_STEP;
        newlines[i + 1] = newlines[i] + count_newlines(step, PL_JSON_LINE_STEP);
    }
    document->newlines = newlines;
    return true;
}

bool pl_json_parse(pl_load *load, pl_span text, uint64_t offset, pl_json *root) {
    pl_json_document *document = pl_scratch_record(load, 1, sizeof *document);
    if (!document) {
        return false;
    }
    pl_span body = pl_skip_byte_order_mark(text);
    *document = (pl_json_document){
        .load = load, .text = body, .offset = offset > 0 ? offset + text.size - body.size : 0};
    if ((offset == 0 && !index_lines(document)) || !tokenize(document)) {
        return false;
    }
    *root = (pl_json){document, 0};
    return true;
}
