/* A parsed document's insides, which the files of this folder share. */
#ifndef PL_TEXT_JSON_TOKENS_H
#define PL_TEXT_JSON_TOKENS_H

#include "text/json/json.h"

/* Tokens are in the text's order, so a container's first item or a key's value follows it. */
typedef struct pl_json_token {
    uint32_t start, size; /* in the text; a string's quotes are outside */
    uint32_t next;        /* the next item or key of the same container, or 0 */
    uint32_t kind;        /* a pl_json_type, plus PL_JSON_ITEM for each item or key, or the below */
} pl_json_token;

#define PL_JSON_ITEM 8U
#define PL_JSON_ESCAPED_STRING (PL_JSON_STRING + PL_JSON_ITEM)

typedef struct pl_json_document {
    pl_load *load;
    pl_span text;
    uint64_t offset;
    pl_json_token *tokens;
    size_t token_count;
    uint32_t *newlines; /* of a text file: how many come before each step of it; see document.c */
} pl_json_document;

static inline const pl_json_token *pl_json_token_of(pl_json value) {
    return &value.document->tokens[value.token];
}

/* Checks the document's text, and sets its tokens. */
bool pl_json_tokenize(pl_json_document *document);

pl_place pl_json_place_at(const pl_json_document *document, size_t position);

/* For the spelling of a string. The first replaces it by a copy in scratch memory. */
bool pl_json_unescape(pl_load *load, pl_span *string);
bool pl_json_unescapes_to(pl_span spelling, pl_span ascii);

#endif
