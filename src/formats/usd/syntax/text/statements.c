/* Parses a text layer's statements into specs: prims, variant sets and properties. */
#include "base/limits.h"
#include "formats/usd/syntax/text/parser.h"
#include "text/words.h"

/* The spec for this element below `parent`, which is added and linked if it is new. Lists are built
 * backwards, since a variant may be stated in several places. */
static pl_usd_spec *spec_below(pl_usda_parser *parser, pl_usd_spec *parent, pl_usd_path element,
                               uint64_t line) {
    const pl_usd_path *path =
        element.name ? pl_usd_extend_path(parser->layer->names, parent->path, &element) : NULL;
    if (!path) {
        return NULL;
    }
    pl_place place = {.file = parser->layer->file.path, .line = line};
    if (path->kind != PL_USD_PROPERTY_PATH && pl_is_too_deep(parser->load, path->depth)) {
        pl_fail_too_deep(parser->load, place, "prims are");
        return NULL;
    }
    pl_usd_spec *spec = pl_usd_find_spec(parser->layer, path);
    if (spec && path->kind == PL_USD_PRIM_PATH) {
        pl_fail(parser->load, PLINTH_ERROR_DATA, place,
                "the prim %s was already stated on line %llu; rename or merge them",
                pl_usd_spell(path).text, (unsigned long long)spec->where);
        return NULL;
    }
    if (spec) {
        return spec;
    }
    spec = pl_usd_add_spec(parser->layer, path, line);
    if (spec && path->kind != PL_USD_VARIANT_PATH) {
        const pl_usd_spec **first =
            path->kind == PL_USD_PRIM_PATH ? &parent->first_child : &parent->first_property;
        spec->next = *first;
        *first = spec;
    }
    return spec;
}

static void reverse_children(pl_usd_spec *spec) {
    pl_usd_spec *left = (pl_usd_spec *)spec->first_child;
    spec->first_child = NULL;
    while (left) {
        pl_usd_spec *child = left;
        left = (pl_usd_spec *)child->next;
        child->next = spec->first_child;
        spec->first_child = child;
    }
}

static bool set_word(pl_usda_parser *parser, pl_usd_spec *spec, const char *name, pl_span word) {
    return pl_usda_set_field(parser, spec, pl_span_of(name),
                             pl_usd_bits_of_type(PL_CRATE_TOKEN) | PL_USDA_TOKEN,
                             pl_usd_intern(parser->layer->names, word));
}

static const pl_usd_token *take_quoted_name(pl_usda_parser *parser, const char *what) {
    if (parser->lexer.kind != PL_USDA_STRING) {
        pl_usda_expected(&parser->lexer, what);
    }
    return pl_usda_take_token(&parser->lexer, parser->layer->names, what);
}

/* ---- Properties ---------------------------------------------------------------------------- */

typedef struct declaration {
    pl_usd_edit edit;
    bool is_custom, is_uniform, is_array;
    pl_span type; /* "rel" for a relationship */
} declaration;

static bool set_type_name(pl_usda_parser *parser, pl_usd_spec *spec, const declaration *stated) {
    if (!stated->is_array) {
        return set_word(parser, spec, "typeName", stated->type);
    }
    /* The text may have blanks around the brackets. */
    size_t size = stated->type.size;
    parser->letters.count = 0;
    if (!PL_RESERVE(parser->load, &parser->letters, size + 2)) {
        return false;
    }
    char *name = memcpy(parser->letters.items, stated->type.start, size);
    name[size] = '[';
    name[size + 1] = ']';
    return set_word(parser, spec, "typeName", (pl_span){name, size + 2});
}

/* What follows a property's name and a dot. */
static bool parse_suffix(pl_usda_parser *parser, pl_usd_spec *spec, pl_usd_edit edit,
                         uint64_t type) {
    pl_usda_lexer *lexer = &parser->lexer;
    pl_span suffix = lexer->text;
    if (pl_usda_take_word(lexer, "connect")) {
        return pl_usda_need(lexer, '=', "'='") &&
               pl_usda_parse_list_op(parser, spec, "connectionPaths", PL_USDA_PATHS, edit);
    }
    if (pl_usda_take_word(lexer, "timeSamples")) {
        return pl_usda_need(lexer, '=', "'='") && pl_usda_parse_samples(parser, spec, type);
    }
    if (pl_usda_take_word(lexer, "spline") || pl_usda_take_word(lexer, "default")) {
        return pl_usda_need(lexer, '=', "'='") && pl_usda_parse_value(parser, spec, suffix, 0);
    }
    return pl_usda_expected(lexer, "connect, timeSamples or spline");
}

static bool parse_relationship(pl_usda_parser *parser, pl_usd_spec *spec, pl_usd_edit edit) {
    pl_usda_lexer *lexer = &parser->lexer;
    if (pl_usda_take(lexer, '=')) {
        return pl_usda_parse_list_op(parser, spec, "targetPaths", PL_USDA_PATHS, edit);
    }
    if (pl_usda_take(lexer, '.')) {
        return parse_suffix(parser, spec, edit, 0);
    }
    return lexer->kind != '[' || pl_usda_skip_value(parser); /* an old way to name one target */
}

static bool parse_attribute(pl_usda_parser *parser, pl_usd_spec *spec, const declaration *stated) {
    pl_usda_lexer *lexer = &parser->lexer;
    uint64_t type = pl_usd_bits_of_type(pl_usd_type_named(stated->type)) |
                    (stated->is_array ? PL_CRATE_IS_ARRAY : 0);
    if (!set_type_name(parser, spec, stated) ||
        (stated->is_uniform && !set_word(parser, spec, "variability", pl_span_of("uniform")))) {
        return false;
    }
    if (pl_usda_take(lexer, '.')) {
        return parse_suffix(parser, spec, stated->edit, type);
    }
    if (stated->edit != PL_USD_EXPLICIT) {
        return pl_usda_expected(lexer,
                                ".connect, since only an attribute's connections are edited");
    }
    return !pl_usda_take(lexer, '=') ||
           pl_usda_parse_value(parser, spec, pl_span_of("default"), type);
}

static bool parse_property(pl_usda_parser *parser, pl_usd_spec *owner, pl_usd_edit edit) {
    pl_usda_lexer *lexer = &parser->lexer;
    uint64_t line = lexer->line;
    declaration stated = {.edit = edit, .is_custom = pl_usda_take_word(lexer, "custom")};
    stated.is_uniform = !pl_usda_take_word(lexer, "varying") &&
                        (pl_usda_take_word(lexer, "uniform") || pl_usda_take_word(lexer, "config"));
    stated.type = lexer->text;
    pl_usda_need(lexer, PL_USDA_WORD, "a property, a prim or '}'");
    stated.is_array = pl_usda_take(lexer, '[') && pl_usda_need(lexer, ']', "']'");
    if (lexer->kind != PL_USDA_WORD) {
        return pl_usda_expected(lexer, "the name of a property");
    }
    pl_usd_path element = {.kind = PL_USD_PROPERTY_PATH,
                           .name = pl_usda_take_token(lexer, parser->layer->names, "a name")};
    pl_usd_spec *spec = spec_below(parser, owner, element, line);
    if (!spec ||
        (stated.is_custom && !pl_usda_set_field(parser, spec, pl_span_of("custom"),
                                                pl_usd_bits_of_type(PL_CRATE_BOOL) | 1, "1"))) {
        return false;
    }
    return (pl_span_equals(stated.type, pl_span_of("rel"))
                ? parse_relationship(parser, spec, edit)
                : parse_attribute(parser, spec, &stated)) &&
           pl_usda_parse_metadata(parser, spec);
}

/* ---- Prims and variants -------------------------------------------------------------------- */

static bool open_scope(pl_usda_parser *parser, pl_usda_scope scope) {
    return scope.spec && scope.anchor && PL_APPEND(parser->load, &parser->scopes, scope) &&
           (scope.variant_set || pl_usda_parse_metadata(parser, scope.spec)) &&
           pl_usda_need(&parser->lexer, '{', "'{'");
}

static bool open_prim(pl_usda_parser *parser, pl_usda_scope outer, pl_usd_specifier specifier) {
    pl_usda_lexer *lexer = &parser->lexer;
    uint64_t line = lexer->line;
    pl_usda_next(lexer);
    pl_span type = {lexer->text.start, 0};
    while (pl_usda_take(lexer, PL_USDA_WORD)) { /* an old type's name may have dots */
        type = pl_span_between(type.start, lexer->previous_end);
        if (!pl_usda_take(lexer, '.')) {
            break;
        }
    }
    pl_usda_lexer at_name = *lexer;
    pl_usd_path element = {.kind = PL_USD_PRIM_PATH,
                           .name = take_quoted_name(parser, "a prim's name in quotes")};
    if (element.name && !pl_usda_is_prim_name(element.name->text)) {
        *lexer = at_name;
        return pl_usda_expected(lexer, "a prim's name, without blanks or punctuation");
    }
    pl_usd_spec *spec = spec_below(parser, outer.spec, element, line);
    if (!spec || (type.size > 0 && !set_word(parser, spec, "typeName", type))) {
        return false;
    }
    spec->specifier = specifier;
    const pl_usd_path *anchor =
        outer.anchor == outer.spec->path
            ? spec->path
            : pl_usd_extend_path(parser->layer->names, outer.anchor, &element);
    return open_scope(parser, (pl_usda_scope){spec, anchor, NULL});
}

static bool open_variant(pl_usda_parser *parser, pl_usda_scope set) {
    uint64_t line = parser->lexer.line;
    pl_usd_path element = {.kind = PL_USD_VARIANT_PATH,
                           .name = set.variant_set,
                           .variant =
                               take_quoted_name(parser, "a variant's name in quotes, or '}'")};
    return element.variant &&
           open_scope(parser, (pl_usda_scope){spec_below(parser, set.spec, element, line),
                                              set.anchor, NULL});
}

static bool parse_statement(pl_usda_parser *parser) {
    static const char *const specifiers[] = {"def", "over", "class"};
    pl_usda_lexer *lexer = &parser->lexer;
    pl_usda_scope scope = PL_LAST(&parser->scopes);
    bool is_root = parser->scopes.count == 1;
    if (pl_usda_take(lexer, ';')) {
        return true;
    }
    if (!is_root && pl_usda_take(lexer, '}')) {
        parser->scopes.count--;
        return true;
    }
    if (scope.variant_set) {
        return open_variant(parser, scope);
    }
    for (size_t i = 0; i < PL_COUNT_OF(specifiers); i++) {
        if (pl_usda_is_at(lexer, specifiers[i])) {
            return open_prim(parser, scope, (pl_usd_specifier)i);
        }
    }
    if (!is_root && pl_usda_take_word(lexer, "variantSet")) {
        scope.variant_set = take_quoted_name(parser, "a variant set's name in quotes");
        return scope.variant_set && pl_usda_need(lexer, '=', "'='") && open_scope(parser, scope);
    }
    pl_usd_edit edit = pl_usda_take_edit(lexer);
    if (edit == PL_USD_REORDER) {
        const char *order = pl_usda_take_word(lexer, is_root ? "rootPrims" : "nameChildren")
                                ? "primOrder"
                            : pl_usda_take_word(lexer, "properties") ? "propertyOrder"
                                                                     : NULL;
        if (order) {
            return pl_usda_need(lexer, '=', "'='") &&
                   pl_usda_parse_list(parser, scope.spec, order, PL_USDA_WORDS);
        }
    }
    return is_root ? pl_usda_expected(lexer, "def, over or class")
                   : parse_property(parser, scope.spec, edit);
}

/* ---- The layer ----------------------------------------------------------------------------- */

/* To the lexer, the header is a comment. */
static bool check_header(const pl_usd_layer *layer, pl_span text) {
    pl_span line = pl_take_line(&text);
    pl_take_bytes(&line, strlen("#usda"));
    pl_span version = pl_take_word(&line);
    return (version.size > 2 && pl_span_starts_with(version, pl_span_of("1."))) ||
           pl_fail(layer->names->load, PLINTH_ERROR_DATA,
                   (pl_place){.file = layer->file.path, .line = 1},
                   "expected '#usda 1.0', but the version is '%.*s'", PL_SPAN_ARGS(version));
}

bool pl_usda_open(pl_usd_layer *layer) {
    pl_load *load = layer->names->load;
    if (!pl_file_fetch_all(load, &layer->file, &layer->text)) {
        return false;
    }
    pl_span text = pl_skip_byte_order_mark((pl_span){layer->text.bytes, (size_t)layer->text.size});
    pl_usda_parser parser = {.load = load, .layer = layer, .lexer = pl_usda_begin(text)};
    pl_usda_scope root = {pl_usd_add_spec(layer, layer->names->root, 1), layer->names->root, NULL};
    bool is_sound = root.spec && check_header(layer, text) &&
                    PL_APPEND(load, &parser.scopes, root) &&
                    pl_usda_parse_metadata(&parser, root.spec);
    for (size_t step = 0; is_sound && (parser.scopes.count > 1 || parser.lexer.kind != PL_USDA_END);
         step++) {
        is_sound = parse_statement(&parser) && pl_may_go_on(load, step);
    }
    if (!pl_usda_report(layer, &parser.lexer)) {
        return false;
    }
    for (size_t i = 0; i < layer->specs.count; i++) {
        reverse_children(layer->specs.items[i]);
    }
    pl_release(load, parser.scopes.items);
    pl_release(load, parser.closers.items);
    pl_release(load, parser.letters.items);
    pl_release(load, parser.items.items);
    pl_release(load, parser.times.items);
    pl_release(load, parser.samples.items);
    return true;
}
