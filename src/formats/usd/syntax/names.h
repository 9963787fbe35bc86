/* USD's names and paths. Each is stored once for all the layers of a load, so two are equal just if
 * their addresses are. Functions that return a pointer return NULL if the load failed. */
#ifndef PL_FORMATS_USD_SYNTAX_NAMES_H
#define PL_FORMATS_USD_SYNTAX_NAMES_H

#include "base/array.h"
#include "base/table.h"

typedef struct pl_usd_token {
    pl_span text; /* followed by a NUL */
    uint32_t index;
} pl_usd_token;

typedef enum pl_usd_path_kind {
    PL_USD_ROOT_PATH,    /* / */
    PL_USD_PRIM_PATH,    /* /Car/Wheel */
    PL_USD_VARIANT_PATH, /* /Car{paint=red} */
    PL_USD_PROPERTY_PATH /* /Car.visibility */
} pl_usd_path_kind;

/* The last element of an absolute path. */
typedef struct pl_usd_path {
    const struct pl_usd_path *parent; /* NULL for the root */
    const pl_usd_token *name;         /* of the prim, the variant set or the property */
    const pl_usd_token *variant;      /* NULL unless it is a variant's path */
    pl_usd_path_kind kind;
    uint32_t depth; /* how many elements follow the root */
    uint32_t index;
} pl_usd_path;

typedef struct pl_usd_names {
    pl_load *load;
    const pl_usd_path *root;
    PL_ARRAY(const pl_usd_token *) tokens;
    PL_ARRAY(const pl_usd_path *) paths;
    pl_table tokens_by_text, paths_by_parent;
} pl_usd_names;

bool pl_usd_begin_names(pl_usd_names *names, pl_load *load);

const pl_usd_token *pl_usd_intern(pl_usd_names *names, pl_span text);

/* NULL, with no failure, if no layer has used this name. */
const pl_usd_token *pl_usd_find_token(const pl_usd_names *names, pl_span text);

/* Compares with regard to letter case. A NULL token is no word. */
static inline bool pl_usd_is(const pl_usd_token *token, const char *word) {
    return token && pl_span_equals(token->text, pl_span_of(word));
}

/* `words` has a space between each two. As everywhere in USD, letter case counts. */
bool pl_usd_is_among(const pl_usd_token *token, const char *words);

/* The path that has the kind, name and variant of `element` below `parent`. */
const pl_usd_path *pl_usd_extend_path(pl_usd_names *names, const pl_usd_path *parent,
                                      const pl_usd_path *element);

/* The same, but NULL, with no failure, if nothing has made that path. */
const pl_usd_path *pl_usd_find_path(const pl_usd_names *names, const pl_usd_path *parent,
                                    const pl_usd_path *element);

/* For messages. A path that doesn't fit loses its start. */
typedef struct pl_usd_path_text {
    char text[200];
} pl_usd_path_text;

pl_usd_path_text pl_usd_spell(const pl_usd_path *path);

#endif
