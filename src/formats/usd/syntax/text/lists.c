/* Parses the lists that composition needs: references, paths, names and variant selections. */
#include "base/limits.h"
#include "formats/usd/syntax/text/parser.h"

pl_usd_edit pl_usda_take_edit(pl_usda_lexer *lexer) {
    static const char *const keywords[PL_USD_EDIT_COUNT] = {
        [PL_USD_DELETE] = "delete", [PL_USD_ADD] = "add",         [PL_USD_PREPEND] = "prepend",
        [PL_USD_APPEND] = "append", [PL_USD_REORDER] = "reorder",
    };
    for (int edit = PL_USD_DELETE; edit < PL_USD_EDIT_COUNT; edit++) {
        if (pl_usda_take_word(lexer, keywords[edit])) {
            return (pl_usd_edit)edit;
        }
    }
    return PL_USD_EXPLICIT;
}

/* As in (offset = 10; scale = 2). */
static bool parse_parameters(pl_usda_parser *parser, pl_usd_item *item) {
    pl_usda_lexer *lexer = &parser->lexer;
    while (!pl_usda_take(lexer, ')')) {
        if (pl_usda_take(lexer, ';') || pl_usda_take(lexer, ',')) {
            continue;
        }
        double *number = pl_usda_is_at(lexer, "offset")  ? &item->offset
                         : pl_usda_is_at(lexer, "scale") ? &item->scale
                                                         : NULL;
        if (!pl_usda_need(lexer, PL_USDA_WORD, "offset, scale, customData or ')'") ||
            !pl_usda_need(lexer, '=', "'='") ||
            !(number ? pl_usda_take_double(lexer, number) : pl_usda_skip_value(parser))) {
            return false;
        }
    }
    return true;
}

static bool parse_arc(pl_usda_parser *parser, pl_usd_item *item) {
    pl_usda_lexer *lexer = &parser->lexer;
    if (lexer->kind == PL_USDA_ASSET) {
        const pl_usd_token *asset = pl_usda_take_token(lexer, parser->layer->names, "an asset");
        item->word = asset && asset->text.size > 0 ? asset : NULL;
    } else if (lexer->kind != PL_USDA_PATH) {
        return pl_usda_expected(lexer, "an @asset@ or a <path>");
    }
    return (lexer->kind != PL_USDA_PATH || pl_usda_take_path(parser, &item->path)) &&
           (!pl_usda_take(lexer, '(') || parse_parameters(parser, item));
}

static bool parse_item(pl_usda_parser *parser, pl_usda_item_kind kind) {
    pl_usd_item item = {.scale = 1};
    if (kind == PL_USDA_INTEGERS) {
        double number = 0;
        bool is_number = pl_usda_take_double(&parser->lexer, &number);
        item.integer = number > -0x1p63 && number < 0x1p63 ? (int64_t)number : INT64_MAX;
        return is_number && PL_APPEND(parser->load, &parser->items, item);
    }
    if (kind == PL_USDA_WORDS) {
        item.word = pl_usda_take_token(&parser->lexer, parser->layer->names, "a name in quotes");
        return item.word && PL_APPEND(parser->load, &parser->items, item);
    }
    if (kind == PL_USDA_PATHS) {
        return pl_usda_take_path(parser, &item.path) &&
               (!item.path || PL_APPEND(parser->load, &parser->items, item));
    }
    return parse_arc(parser, &item) && PL_APPEND(parser->load, &parser->items, item);
}

/* None, one item, or any number in brackets. */
static bool parse_items(pl_usda_parser *parser, pl_usda_item_kind kind) {
    pl_usda_lexer *lexer = &parser->lexer;
    parser->items.count = 0;
    if (!pl_usda_take(lexer, '[')) {
        return pl_usda_take_word(lexer, "None") || parse_item(parser, kind);
    }
    for (bool has_more = true; has_more && lexer->kind != ']';
         has_more = pl_usda_take(lexer, ',')) {
        if (!parse_item(parser, kind)) {
            return false;
        }
    }
    return pl_usda_need(lexer, ']', "',' or ']'");
}

static pl_usd_items keep_items(pl_usda_parser *parser) {
    size_t count = parser->items.count;
    return (pl_usd_items){pl_usda_keep(parser, parser->items.items, count, sizeof(pl_usd_item)),
                          count};
}

static bool set_items(pl_usda_parser *parser, pl_usd_spec *spec, const char *name) {
    pl_usd_items items = keep_items(parser);
    return pl_usda_set_field(parser, spec, pl_span_of(name),
                             pl_usd_bits_of_type(PL_CRATE_TOKEN_VECTOR),
                             pl_usda_keep(parser, &items, 1, sizeof items));
}

bool pl_usda_parse_list(pl_usda_parser *parser, pl_usd_spec *spec, const char *name,
                        pl_usda_item_kind kind) {
    if (!parse_items(parser, kind)) {
        return false;
    }
    /* A sublayer's path is a word even if it is empty. */
    for (size_t i = 0; i < parser->items.count; i++) {
        pl_usd_item *item = &parser->items.items[i];
        item->word = item->word ? item->word : parser->layer->names->root->name;
    }
    return set_items(parser, spec, name);
}

bool pl_usda_parse_list_op(pl_usda_parser *parser, pl_usd_spec *spec, const char *name,
                           pl_usda_item_kind kind, pl_usd_edit edit) {
    pl_usd_value *value = pl_usda_field(parser, spec, pl_span_of(name));
    if (!value || !parse_items(parser, kind)) {
        return false;
    }
    pl_usd_list_op *op = pl_usd_type_of(*value) == PL_CRATE_PATH_LIST_OP
                             ? (pl_usd_list_op *)value->details
                             : pl_scratch_record(parser->load, 1, sizeof *op);
    if (!op) {
        return false;
    }
    /* A list is either replaced or edited, as the last statement has it. */
    if (op->is_explicit != (edit == PL_USD_EXPLICIT)) {
        *op = (pl_usd_list_op){.is_explicit = edit == PL_USD_EXPLICIT};
    }
    op->edits[edit] = keep_items(parser);
    *value = (pl_usd_value){parser->layer, pl_usd_bits_of_type(PL_CRATE_PATH_LIST_OP), op};
    return !pl_failed(parser->load);
}

static bool select_variant(pl_usda_parser *parser, pl_usd_item selection) {
    for (size_t i = 0; i < parser->items.count; i++) {
        if (parser->items.items[i].word == selection.word) {
            parser->items.items[i] = selection;
            return pl_count_effort(parser->load, i);
        }
    }
    return pl_count_effort(parser->load, parser->items.count) &&
           PL_APPEND(parser->load, &parser->items, selection);
}

/* As in { string paint = "red" }. They join those of an earlier statement. */
bool pl_usda_parse_selections(pl_usda_parser *parser, pl_usd_spec *spec) {
    pl_usda_lexer *lexer = &parser->lexer;
    pl_usd_names *names = parser->layer->names;
    pl_usd_items earlier = pl_usd_read_items(pl_usd_field_of(spec, "variantSelection"));
    parser->items.count = 0;
    for (size_t i = 0; i < earlier.count; i++) {
        if (!PL_APPEND(parser->load, &parser->items, earlier.items[i])) {
            return false;
        }
    }
    pl_usda_need(lexer, '{', "'{'");
    while (!pl_usda_take(lexer, '}')) {
        if (pl_usda_take(lexer, ';')) {
            continue;
        }
        pl_usd_item item = {.scale = 1};
        pl_usda_need(lexer, PL_USDA_WORD, "'string' or '}'");
        item.word = pl_usda_take_token(lexer, names, "the name of a variant set");
        pl_usda_need(lexer, '=', "'='");
        item.selected = pl_usda_take_token(lexer, names, "the name of a variant");
        if (!item.word || !item.selected || !select_variant(parser, item)) {
            return false;
        }
    }
    return set_items(parser, spec, "variantSelection");
}
