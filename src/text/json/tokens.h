/* A parsed document's insides, which json.c, parse.c and copy.c share. */
#ifndef PL_TEXT_JSON_TOKENS_H
#define PL_TEXT_JSON_TOKENS_H

#include "text/json/json.h"

/* Tokens are in the text's order, so a container's first item or a key's value follows it. */
typedef struct pl_json_token {
    uint32_t start, end; /* in the text; a string's quotes are outside */
    uint32_t count;      /* of items or keys */
    uint32_t next;       /* the next item or key of the same container, or 0 */
    uint16_t type;       /* a pl_json_type */
    bool has_escapes;
} pl_json_token;

typedef struct pl_json_document {
    pl_load *load;
    pl_span text;
    uint64_t offset;
    pl_json_token *tokens;
    size_t token_count;
    uint32_t *newlines; /* how many come before each PL_JSON_LINE_STEP bytes of a text file */
} pl_json_document;

#define PL_JSON_LINE_STEP 1024

static inline const pl_json_token *pl_json_token_of(pl_json value) {
    return &value.document->tokens[value.token];
}

pl_place pl_json_place_at(const pl_json_document *document, size_t position);

/* For the spelling of a string. The first replaces it by a copy in scratch memory. */
bool pl_json_unescape(pl_load *load, pl_span *string);
bool pl_json_unescapes_to(pl_span spelling, pl_span ascii);

#endif
