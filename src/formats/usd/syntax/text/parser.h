/* The state of the text parser. It has no recursion, so no file can overflow the stack. A function
 * that returns false has noted a fault in the lexer, or else has failed the load. */
#ifndef PL_FORMATS_USD_SYNTAX_TEXT_PARSER_H
#define PL_FORMATS_USD_SYNTAX_TEXT_PARSER_H

#include "formats/usd/syntax/text/value.h"

/* The layer, or a prim, variant or variant set whose '}' is yet to come. */
typedef struct pl_usda_scope {
    pl_usd_spec *spec;
    const pl_usd_path *anchor;       /* the spec's path without its variant selections */
    const pl_usd_token *variant_set; /* unless NULL, the scope is this set within the spec */
} pl_usda_scope;

typedef struct pl_usda_parser {
    pl_load *load;
    pl_usd_layer *layer;
    pl_usda_lexer lexer;
    PL_ARRAY(pl_usda_scope) scopes;
    /* For the value that is being parsed. */
    PL_ARRAY(char) closers, letters;
    PL_ARRAY(pl_usd_item) items;
    PL_ARRAY(double) times;
    PL_ARRAY(pl_usd_value) samples;
} pl_usda_parser;

/* ---- fields.c ------------------------------------------------------------------------------ */

/* Where the value of a spec's field is; zero if the field is new. NULL if the load failed. */
pl_usd_value *pl_usda_field(pl_usda_parser *parser, pl_usd_spec *spec, pl_span name);

bool pl_usda_set_field(pl_usda_parser *parser, pl_usd_spec *spec, pl_span name, uint64_t bits,
                       const void *details);

/* A copy that lasts until the end of the load. */
void *pl_usda_keep(pl_usda_parser *parser, const void *items, size_t count, size_t item_size);

/* Moves past any one value, and checks just that its brackets match. */
bool pl_usda_skip_value(pl_usda_parser *parser);

/* These parse what follows an '=' into a field. `type` has the type and array bits of a value. */
bool pl_usda_parse_value(pl_usda_parser *parser, pl_usd_spec *spec, pl_span name, uint64_t type);
bool pl_usda_parse_samples(pl_usda_parser *parser, pl_usd_spec *spec, uint64_t type);

/* Parses the metadata in parentheses, if there is any. */
bool pl_usda_parse_metadata(pl_usda_parser *parser, pl_usd_spec *spec);

/* ---- lists.c ------------------------------------------------------------------------------- */

typedef enum pl_usda_item_kind {
    PL_USDA_INTEGERS,
    PL_USDA_WORDS,
    PL_USDA_PATHS,
    PL_USDA_ARCS /* references, payloads and sublayers */
} pl_usda_item_kind;

/* Takes a keyword such as `prepend`, if one is there. */
pl_usd_edit pl_usda_take_edit(pl_usda_lexer *lexer);

/* These too parse what follows an '=' into a field. */
bool pl_usda_parse_list(pl_usda_parser *parser, pl_usd_spec *spec, const char *name,
                        pl_usda_item_kind kind);
bool pl_usda_parse_list_op(pl_usda_parser *parser, pl_usd_spec *spec, const char *name,
                           pl_usda_item_kind kind, pl_usd_edit edit);
bool pl_usda_parse_selections(pl_usda_parser *parser, pl_usd_spec *spec);

/* ---- paths.c ------------------------------------------------------------------------------- */

/* Takes a path in angle brackets. It is NULL if it is empty, or goes on beyond a property. */
bool pl_usda_take_path(pl_usda_parser *parser, const pl_usd_path **path);

/* Whether a prim may have this name. */
bool pl_usda_is_prim_name(pl_span name);

#endif
