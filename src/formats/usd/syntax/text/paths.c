/* Parses paths such as </Car{paint=red}Wheel.radius> and <../Door>. */
#include "base/limits.h"
#include "formats/usd/syntax/text/parser.h"
#include "text/words.h"

/* Removes the bytes up to the next one that has a meaning in a path, and returns them. */
static pl_span take_name(pl_span *left) {
    static const char marks[] = "/.{}=[]<>";
    size_t size = 0;
    while (size < left->size && !pl_is_blank(left->start[size]) &&
           !memchr(marks, left->start[size], sizeof marks - 1)) {
        size++;
    }
    return pl_take_bytes(left, size);
}

bool pl_usda_is_prim_name(pl_span name) {
    return take_name(&name).size > 0 && name.size == 0;
}

static bool take_prefix(pl_span *left, const char *prefix) {
    bool is_there = pl_span_starts_with(*left, pl_span_of(prefix));
    pl_take_bytes(left, is_there ? strlen(prefix) : 0);
    return is_there;
}

/* Removes the bytes up to and with `last`, and returns the former. Nothing if that is missing. */
static pl_span take_until(pl_span *left, char last) {
    const char *end = memchr(left->start, last, left->size);
    pl_span taken = pl_take_bytes(left, end ? (size_t)(end - left->start) : 0);
    pl_take_bytes(left, end != NULL);
    return pl_trim(taken);
}

/* Removes one element, and returns the path that it leads to. NULL if there is none. */
static const pl_usd_path *take_element(pl_usd_names *names, const pl_usd_path *path,
                                       pl_span *left) {
    if (take_prefix(left, "..")) {
        return path->parent;
    }
    if (take_prefix(left, "./") || (left->size == 1 && take_prefix(left, "."))) {
        return path;
    }
    pl_usd_path element = {.kind = take_prefix(left, ".")   ? PL_USD_PROPERTY_PATH
                                   : take_prefix(left, "{") ? PL_USD_VARIANT_PATH
                                                            : PL_USD_PRIM_PATH};
    bool is_variant = element.kind == PL_USD_VARIANT_PATH;
    pl_span name = is_variant ? take_until(left, '=') : take_name(left);
    if (name.size == 0 || (element.kind != PL_USD_PRIM_PATH && !path->parent)) {
        return NULL;
    }
    element.name = pl_usd_intern(names, name);
    element.variant = is_variant ? pl_usd_intern(names, take_until(left, '}')) : NULL;
    return pl_failed(names->load) ? NULL : pl_usd_extend_path(names, path, &element);
}

bool pl_usda_take_path(pl_usda_parser *parser, const pl_usd_path **path) {
    pl_usda_lexer *lexer = &parser->lexer;
    if (lexer->kind != PL_USDA_PATH) {
        return pl_usda_expected(lexer, "a path in angle brackets");
    }
    pl_usd_names *names = parser->layer->names;
    pl_span left = pl_trim((pl_span){lexer->text.start + 1, lexer->text.size - 2});
    const pl_usd_path *at = left.size == 0            ? NULL
                            : take_prefix(&left, "/") ? names->root
                                                      : PL_LAST(&parser->scopes).anchor;
    while (at && left.size > 0 && at->kind != PL_USD_PROPERTY_PATH) {
        at = take_element(names, at, &left);
        if (!at) {
            return pl_usda_expected(lexer, "a valid path");
        }
        if (at->kind != PL_USD_PROPERTY_PATH) {
            if (pl_is_too_deep(parser->load, at->depth)) {
                return pl_fail_too_deep(parser->load, pl_usda_place(parser->layer, left.start),
                                        "a path is");
            }
            take_prefix(&left, "/");
        }
    }
    if (left.size > 0 && *left.start != '[' && *left.start != '.') {
        return pl_usda_expected(lexer, "a valid path");
    }
    *path = left.size > 0 ? NULL : at;
    return pl_usda_take(lexer, PL_USDA_PATH);
}
