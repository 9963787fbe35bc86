/* Finds the tokens and numbers that stand for a tile in a file's name, and fills in others. */
#include "files/find/tile_names.h"

#include <stdio.h>

enum {
    FIRST_UDIM = 1001,
    UDIM_COLUMNS = 10,
    LAST_UDIM = FIRST_UDIM + UDIM_COLUMNS * PL_TILES_PER_SIDE - 1
};

/* How a place in a name is filled. In `spelling`, '#' is the UDIM number, '<' the column and '^'
 * the row, which count from `base`. */
typedef struct token {
    size_t size; /* 0 if there is none */
    const char *spelling;
    uint32_t base;
} token;

static bool starts_with(pl_span text, const char *start) {
    size_t size = strlen(start);
    return text.size >= size && pl_span_is((pl_span){text.start, size}, start);
}

/* Mudbox's <U> counts from 1, and ZBrush's <u> from 0. Other tokens may be in any letter case. */
static token token_at(pl_span text) {
    static const char *const brackets[][2] = {{"<", ">"}, {"%(", ")d"}, {"%3c", "%3e"},
                                              {"{", "}"}, {"${", "}"},  {"_", "_"}};
    static const char *const words[][2] = {{"udim", "#"},      {"mapid", "#"}, {"uvtile", "u<_v^"},
                                           {"tile", "_u<_v^"}, {"u", "<"},     {"v", "^"}};
    enum {
        BRACKETS_FOR_ANY_WORD = 3,
        UNDERSCORES = 5, /* only in RenderMan's _MAPID_ */
        MAPID = 1,
        FIRST_AXIS = 4
    };
    for (size_t i = 0; i < PL_COUNT_OF(brackets); i++) {
        size_t open = strlen(brackets[i][0]);
        for (size_t k = 0; starts_with(text, brackets[i][0]) && k < PL_COUNT_OF(words); k++) {
            size_t close = open + strlen(words[k][0]);
            if ((i < BRACKETS_FOR_ANY_WORD || k == (i == UNDERSCORES ? MAPID : 0)) &&
                starts_with((pl_span){text.start + open, text.size - open}, words[k][0]) &&
                starts_with((pl_span){text.start + close, text.size - close}, brackets[i][1])) {
                return (token){close + strlen(brackets[i][1]), words[k][1],
                               k < FIRST_AXIS || text.start[open] < 'a'};
            }
        }
    }
    return (token){0};
}

static token token_in(pl_span name, size_t at) {
    char c = name.start[at];
    bool may_open = c == '<' || c == '%' || c == '{' || c == '$' || c == '_';
    return may_open ? token_at((pl_span){name.start + at, name.size - at}) : (token){0};
}

bool pl_is_tile_pattern(pl_span name) {
    for (size_t at = 0; at < name.size; at++) {
        if (token_in(name, at).size > 0) {
            return true;
        }
    }
    return false;
}

static bool is_digit_at(pl_span name, size_t at) {
    return at < name.size && name.start[at] >= '0' && name.start[at] <= '9';
}

typedef struct number {
    size_t at;
    token place;
    uint32_t tile;
} number;

/* The last in the file's own name. "u1_v1" may count from 0 or 1, so only first tiles are known. */
static number find_number(pl_span name) {
    for (size_t at = name.size; at-- > 0 && name.start[at] != '/' && name.start[at] != '\\';) {
        pl_span rest = {name.start + at, name.size - at};
        uint32_t value = 0, count = 0;
        for (; count < 5 && is_digit_at(rest, count); count++) {
            value = value * 10 + (uint32_t)(rest.start[count] - '0');
        }
        /* In a URI, "%201001" is a space and then the number. */
        bool is_apart = !is_digit_at(name, at - 1) || (at >= 3 && name.start[at - 3] == '%');
        if (count == 4 && value >= FIRST_UDIM && value <= LAST_UDIM && is_apart) {
            value -= FIRST_UDIM;
            return (number){
                at, {4, "#", 0}, value / UDIM_COLUMNS * PL_TILES_PER_SIDE + value % UDIM_COLUMNS};
        }
        if ((starts_with(rest, "u0_v0") || starts_with(rest, "u1_v1")) && !is_digit_at(rest, 5)) {
            return (number){at, {5, "u<_v^", rest.start[1] == '1'}, 0};
        }
    }
    return (number){.at = SIZE_MAX, .tile = PL_NONE};
}

uint32_t pl_tile_in_name(pl_span name) {
    return find_number(name).tile;
}

pl_span pl_name_tile(pl_span name, uint32_t tile, char buffer[PL_PATH_CAPACITY]) {
    enum {
        MOST_PER_TOKEN = 16
    };
    uint32_t column = tile % PL_TILES_PER_SIDE, row = tile / PL_TILES_PER_SIDE;
    number stated = pl_is_tile_pattern(name) ? (number){.at = SIZE_MAX} : find_number(name);
    size_t size = 0;
    for (size_t at = 0; at < name.size;) {
        token place = at == stated.at ? stated.place : token_in(name, at);
        if (tile == PL_NONE || size + MOST_PER_TOKEN > PL_PATH_CAPACITY ||
            (place.size > 0 && place.spelling[0] == '#' && column >= UDIM_COLUMNS)) {
            return (pl_span){buffer, 0};
        }
        if (place.size == 0) {
            buffer[size++] = name.start[at++];
            continue;
        }
        for (const char *c = place.spelling; *c; c++) {
            unsigned value = *c == '#' ? FIRST_UDIM + column + UDIM_COLUMNS * row
                                       : place.base + (*c == '<' ? column : row);
            if (strchr("#<^", *c)) {
                size += (size_t)snprintf(buffer + size, PL_PATH_CAPACITY - size, "%u", value);
            } else {
                buffer[size++] = *c;
            }
        }
        at += place.size;
    }
    return (pl_span){buffer, size};
}
