/* The text form. A record is `Name: value, value { children }`, where line ends mean nothing, so
 * only its colon tells the next record's name from a bare word. Version 7 writes an array as
 * `Name: *3 { a: 1,2,3 }`. */
#include "base/array.h"
#include "formats/fbx/syntax/numbers.h"
#include "formats/fbx/syntax/parser.h"
#include "text/words.h"

typedef enum token_kind {
    END = 0,
    NAME = ':',
    WORD = 'w',
    STRING = '"',
    OPEN_STRING = '?',
    COMMA = ',',
    OPEN = '{',
    CLOSE = '}'
} token_kind;

typedef struct lexer {
    const char *at, *end; /* `at` is just after the token */
    uint64_t line;
    token_kind kind;
    pl_span token;
} lexer;

typedef struct parser {
    pl_fbx_store store;
    lexer in;
    PL_ARRAY(pl_fbx_value) values; /* of the record in hand */
} parser;

static void skip_blanks_and_comments(lexer *in) {
    const char *at = in->at;
    while (at < in->end && (pl_is_blank(*at) || *at == ';')) {
        in->line += *at == '\n';
        at = *at == ';' ? pl_fbx_skip_comment(at, in->end) : at + 1;
    }
    in->at = at;
}

static uint64_t count_lines(pl_span text) {
    uint64_t lines = 0;
    for (size_t i = 0; i < text.size; i++) {
        lines += text.start[i] == '\n';
    }
    return lines;
}

static void take_string(lexer *in) {
    const char *start = in->at + 1;
    const char *quote = memchr(start, '"', (size_t)(in->end - start));
    in->kind = quote ? STRING : OPEN_STRING;
    in->token = pl_span_between(start, quote ? quote : start);
    in->line += count_lines(in->token);
    in->at = quote ? quote + 1 : in->end;
}

static void take_word(lexer *in) {
    static const bool ends_word[256] = {
        [','] = true, [':'] = true, [';'] = true, ['"'] = true, ['{'] = true, ['}'] = true};
    const char *at = in->at;
    while (at < in->end && !pl_is_blank(*at) && !ends_word[(uint8_t)*at]) {
        at++;
    }
    in->token = pl_span_between(in->at, at);
    while (at < in->end && (*at == ' ' || *at == '\t')) {
        at++;
    }
    in->kind = at < in->end && *at == ':' ? NAME : WORD;
    in->at = at + (in->kind == NAME);
}

static void advance(lexer *in) {
    skip_blanks_and_comments(in);
    if (in->at == in->end) {
        in->kind = END;
        in->token = (pl_span){in->at, 0};
    } else if (*in->at == ',' || *in->at == '{' || *in->at == '}') {
        in->kind = (token_kind)*in->at;
        in->token = (pl_span){in->at++, 1};
    } else if (*in->at == '"') {
        take_string(in);
    } else {
        take_word(in);
    }
}

static lexer begin_lexer(pl_span text) {
    text = pl_skip_byte_order_mark(text);
    lexer in = {.at = text.start, .end = text.start + text.size, .line = 1};
    advance(&in);
    return in;
}

static bool fail_expecting(const parser *p, const char *expected) {
    pl_load *load = p->store.document->load;
    pl_place place = pl_model_line(load, p->in.line);
    if (p->in.at == p->in.end) {
        return pl_fail(load, PLINTH_ERROR_DATA, place,
                       "the file is cut off: it ends where %s should be", expected);
    }
    return pl_fail(load, PLINTH_ERROR_DATA, place, "expected %s, but found \"%.*s\"", expected,
                   PL_SPAN_ARGS(p->in.token));
}

/* The character that `text` starts with, which may be an escape. */
static char take_character(pl_span *text) {
    static const struct {
        pl_span spelling;
        char meaning;
    } escapes[] = {{{"&quot;", 6}, '"'}, {{"&cr;", 4}, '\r'}, {{"&lf;", 4}, '\n'}};
    char c = *text->start;
    size_t size = 1;
    for (size_t i = 0; c == '&' && i < PL_COUNT_OF(escapes); i++) {
        pl_span spelling = escapes[i].spelling;
        if (pl_span_equals((pl_span){text->start, PL_MIN(text->size, spelling.size)}, spelling)) {
            c = escapes[i].meaning;
            size = spelling.size;
        }
    }
    *text = (pl_span){text->start + size, text->size - size};
    return c;
}

static bool unescape(parser *p, pl_span *text) {
    if (!memchr(text->start, '&', text->size)) {
        return true;
    }
    char *copy = pl_fbx_cut(&p->store, (text->size + 7) / 8 * 8);
    if (!copy) {
        return false;
    }
    size_t size = 0;
    while (text->size > 0) {
        copy[size++] = take_character(text);
    }
    *text = (pl_span){copy, size};
    return true;
}

static bool set_array(parser *p, pl_fbx_record *record, pl_span numbers, size_t count) {
    pl_fbx_array *array = pl_fbx_cut(&p->store, sizeof *array);
    if (array) {
        *array = (pl_fbx_array){.bytes = numbers, .count = count, .packing = PL_FBX_SPELLED};
        record->array = array;
    }
    return array != NULL;
}

/* Written so that compilers can vectorize it. */
static size_t count_words(pl_span text) {
    size_t count = text.size > 0 && !pl_fbx_is_separator(text.start[0]);
    for (size_t i = 1; i < text.size; i++) {
        count += pl_fbx_is_separator(text.start[i - 1]) > pl_fbx_is_separator(text.start[i]);
    }
    return count;
}

/* Moves to the brace that closes an array, and returns how many words it passed. */
static size_t skip_numbers(lexer *in) {
    const char *brace = memchr(in->at, '}', (size_t)(in->end - in->at));
    pl_span numbers = pl_span_between(in->at, brace ? brace : in->end);
    size_t count = 0;
    if (!memchr(numbers.start, ';', numbers.size)) {
        count = count_words(numbers);
        in->line += count_lines(numbers);
        in->at += numbers.size;
    }
    for (advance(in); in->kind == WORD || in->kind == COMMA; advance(in)) {
        count += in->kind == WORD;
    }
    return count;
}

static bool parse_array(parser *p, pl_fbx_record *record) {
    lexer *in = &p->in;
    pl_fbx_value claimed;
    if (!pl_fbx_parse_number((pl_span){in->token.start + 1, in->token.size - 1}, &claimed) ||
        claimed.type != PL_FBX_INTEGER) {
        return fail_expecting(p, "an array's length");
    }
    advance(in);
    if (in->kind != OPEN) {
        return fail_expecting(p, "an array's \"{\"");
    }
    advance(in);
    const char *start = in->kind == NAME ? in->at : in->token.start;
    size_t count = in->kind == NAME ? skip_numbers(in) : 0;
    if (in->kind != CLOSE) {
        return fail_expecting(p, "an array's \"}\"");
    }
    if ((uint64_t)claimed.as.integer > count) {
        const pl_fbx_document *document = p->store.document;
        return pl_fail(document->load, PLINTH_ERROR_DATA, pl_fbx_place(document, record),
                       "the record \"%.*s\" claims %llu numbers, but has %zu",
                       PL_SPAN_ARGS(record->name), (unsigned long long)claimed.as.integer, count);
    }
    pl_span numbers = pl_span_between(start, in->token.start);
    advance(in);
    return set_array(p, record, numbers, count);
}

static bool is_number(pl_span word) {
    pl_fbx_value value;
    return (word.start[0] >= '0' && word.start[0] <= '9') || word.start[0] == '-' ||
           pl_fbx_parse_number(word, &value);
}

/* Moves past a value and its commas. False if that ends the list. */
static bool advance_in_list(lexer *in) {
    advance(in);
    bool goes_on = in->kind == COMMA;
    while (in->kind == COMMA) {
        advance(in);
    }
    return goes_on && (in->kind == WORD || in->kind == STRING);
}

/* Moves past the rest of a list and returns its length, or 0 if it is not all numbers. */
static size_t skip_run_of_numbers(lexer *in) {
    lexer ahead = *in;
    size_t count = 0;
    do {
        if (ahead.kind != WORD || !is_number(ahead.token)) {
            return 0;
        }
        count++;
    } while (advance_in_list(&ahead));
    *in = ahead;
    return count;
}

static bool keep_values(parser *p, pl_fbx_record *record) {
    size_t size = p->values.count * sizeof *p->values.items;
    pl_fbx_value *values = pl_fbx_cut(&p->store, size);
    record->values = values ? memcpy(values, p->values.items, size) : NULL;
    record->value_count = p->values.count;
    return values != NULL;
}

static bool parse_list(parser *p, pl_fbx_record *record) {
    lexer *in = &p->in;
    const char *start = in->token.start;
    bool has_only_numbers = true;
    p->values.count = 0;
    do {
        bool is_long_run = has_only_numbers && p->values.count == PL_FBX_LONGEST_RUN;
        size_t rest = is_long_run ? skip_run_of_numbers(in) : 0;
        if (rest > 0) {
            return set_array(p, record, pl_span_between(start, in->token.start),
                             PL_FBX_LONGEST_RUN + rest);
        }
        pl_fbx_value value;
        if (in->kind == STRING || !pl_fbx_parse_number(in->token, &value)) {
            has_only_numbers = false;
            value = (pl_fbx_value){PL_FBX_STRING, {.text = in->token}};
            if (!unescape(p, &value.as.text)) {
                return false;
            }
        }
        if (!PL_APPEND(p->store.document->load, &p->values, value)) {
            return false;
        }
    } while (advance_in_list(in));
    return keep_values(p, record);
}

/* Parses all but the children. NULL if the load failed. */
static pl_fbx_record *parse_record(parser *p) {
    lexer *in = &p->in;
    pl_fbx_record *record = pl_fbx_cut(&p->store, sizeof *record);
    if (!record) {
        return NULL;
    }
    *record = (pl_fbx_record){.name = in->token, .where = in->line};
    do {
        advance(in);
    } while (in->kind == COMMA);
    if (in->kind == WORD && in->token.start[0] == '*') {
        return parse_array(p, record) ? record : NULL;
    }
    return (in->kind != WORD && in->kind != STRING) || parse_list(p, record) ? record : NULL;
}

static bool parse_records(parser *p) {
    lexer *in = &p->in;
    pl_fbx_document *document = p->store.document;
    /* Where the next record goes, and the same for each level around it. */
    const pl_fbx_record **link = &document->root.first_child;
    PL_ARRAY(const pl_fbx_record **) outer = {0};
    while (in->kind != END || outer.count > 0) {
        if (in->kind == CLOSE && outer.count > 0) {
            link = outer.items[--outer.count];
            advance(in);
            continue;
        }
        if (in->kind != NAME) {
            return fail_expecting(p, in->kind == OPEN_STRING ? "a closing quote"
                                     : outer.count > 0       ? "a record or \"}\""
                                                             : "an FBX record");
        }
        pl_fbx_record *record = parse_record(p);
        if (!record) {
            return false;
        }
        *link = record;
        link = &record->next;
        if (in->kind == OPEN) {
            if (!pl_fbx_check_depth(document, record, outer.count + 1) ||
                !PL_APPEND(document->load, &outer, link)) {
                return false;
            }
            link = &record->first_child;
            advance(in);
        }
    }
    return true;
}

/* Exporters put a comment above each section, so a file that ends in one has lost that section. */
static bool check_last_comments(const parser *p, pl_span text) {
    size_t start = text.size;
    while (start > 0 && text.start[start - 1] != '}') {
        start--;
    }
    pl_span rest = {text.start + start, text.size - start};
    for (pl_span word; (word = pl_take_word(&rest)).size > 0;) {
        if (pl_span_is_among(word, "takes ;takes connections")) {
            return fail_expecting(p, "the section that its last comment announces");
        }
    }
    return true;
}

/* From a first line like "; FBX 7.4.0 project file", or 0. */
static uint32_t version_in_comment(pl_span text) {
    text = pl_skip_byte_order_mark(text);
    if (!pl_span_is(pl_take_word(&text), ";") || !pl_span_is(pl_take_word(&text), "FBX")) {
        return 0;
    }
    pl_span word = pl_take_word(&text);
    if (word.size != 5 || word.start[1] != '.' || word.start[3] != '.') {
        return 0;
    }
    uint32_t version = 0;
    for (size_t i = 0; i < word.size; i += 2) {
        uint32_t digit = (uint32_t)(word.start[i] - '0');
        if (digit > 9) {
            return 0;
        }
        version = (version + digit) * 10;
    }
    return version;
}

static uint32_t version_in_records(const pl_fbx_record *root) {
    bool links_names = pl_fbx_child(pl_fbx_child(root, "Connections"), "Connect") != NULL;
    const pl_fbx_record *header = pl_fbx_child(root, "FBXHeaderExtension");
    return (uint32_t)pl_fbx_integer(pl_fbx_child(header, "FBXVersion"), 0,
                                    links_names ? PL_FBX_OLDEST_VERSION : 7400);
}

bool pl_fbx_is_text(pl_span start) {
    lexer in = begin_lexer(start);
    return version_in_comment(start) > 0 ||
           (in.kind == NAME && pl_span_is(in.token, "FBXHeaderExtension"));
}

bool pl_fbx_parse_text(pl_fbx_document *document, pl_span text) {
    if (pl_looks_like_utf16(text)) {
        return pl_fail(document->load, PLINTH_ERROR_FORMAT, pl_whole_model(document->load),
                       "the text is UTF-16; save it as UTF-8");
    }
    document->version = version_in_comment(text);
    if (document->version > 0 && !pl_fbx_check_version(document)) {
        return false;
    }
    parser p = {.store.document = document, .in = begin_lexer(text)};
    if (p.in.kind == END) {
        return fail_expecting(&p, "an FBX record");
    }
    if (!parse_records(&p) || !check_last_comments(&p, text)) {
        return false;
    }
    pl_release(document->load, p.values.items);
    if (document->version == 0) {
        document->version = version_in_records(&document->root);
    }
    return pl_fbx_check_version(document);
}
