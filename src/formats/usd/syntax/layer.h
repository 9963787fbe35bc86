/* One USD file as a tree of specs, the same for its text and its crate form. A spec is what this
 * file says about one prim or property: a list of named fields. Nothing here knows what the fields
 * mean, and their values stay as the file has them until values.h is asked for one. */
#ifndef PL_FORMATS_USD_SYNTAX_LAYER_H
#define PL_FORMATS_USD_SYNTAX_LAYER_H

#include "base/diagnostics.h"
#include "files/file.h"
#include "formats/usd/syntax/names.h"

typedef struct pl_usd_layer pl_usd_layer;

/* A value that has not been read. Zero is no value. */
typedef struct pl_usd_value {
    const pl_usd_layer *layer;
    uint64_t bits;       /* a crate's representation of it, or what the text parser needs */
    const void *details; /* for the text parser */
} pl_usd_value;

/* Fields have the names that the specification gives them, whatever the text spells: "default",
 * "timeSamples", "typeName", "connectionPaths", "targetPaths", "inheritPaths", "variantSetNames",
 * "variantSelection", "primOrder" and so on. A crate also has some that the text leaves unsaid,
 * such as "specifier", "primChildren", or "custom" where it is false. */
typedef struct pl_usd_field {
    const pl_usd_token *name;
    pl_usd_value value;
} pl_usd_field;

typedef enum pl_usd_specifier {
    PL_USD_DEF,
    PL_USD_OVER,
    PL_USD_CLASS
} pl_usd_specifier;

/* Of the layer itself, a prim, a variant or a property, as its path's kind tells. */
typedef struct pl_usd_spec {
    const pl_usd_layer *layer;
    const pl_usd_path *path;
    pl_usd_specifier specifier; /* of a prim; PL_USD_OVER for all else */
    const pl_usd_field *fields;
    size_t field_count;
    /* Its prims, in the file's order, and its properties, in any. Variants are found by path. */
    const struct pl_usd_spec *first_child, *first_property, *next;
    uint64_t where; /* its line, or a byte offset */
} pl_usd_spec;

struct pl_usd_layer {
    pl_usd_names *names;
    pl_file file;
    const pl_usd_spec *root;
    PL_ARRAY(pl_usd_spec *) specs;
    pl_table runs_by_path; /* for pl_usd_spec_at */
    PL_ARRAY(pl_usd_spec **) runs;
    pl_file text;          /* all of a text layer, in memory */
    struct pl_usdc *crate; /* NULL for a text layer */
};

/* Whether a file's first bytes are those of a layer, in either form. */
bool pl_usd_is_layer(pl_span start);

/* The file must stay open while values are read, and the layer must not move. A fault fails the
 * load, with its line or offset. */
bool pl_usd_open_layer(pl_usd_names *names, const pl_file *file, pl_usd_layer *layer);

/* Frees the large blocks that it holds. No value may be read afterwards. */
void pl_usd_release_layer(pl_usd_layer *layer);

/* NULL if the layer says nothing at this path. */
const pl_usd_spec *pl_usd_spec_at(const pl_usd_layer *layer, const pl_usd_path *path);

/* No value if the spec is NULL, or lacks the field. */
pl_usd_value pl_usd_field_of(const pl_usd_spec *spec, const char *name);

/* For messages. */
pl_place pl_usd_place(const pl_usd_spec *spec);

#endif
