/* A layer while it is written as a crate file: a tree of specs, each with fields that have values.
 * A spec is a prim, an attribute or a relationship. Its index is also that of its path. */
#ifndef PL_WRITE_USD_CRATE_LAYER_H
#define PL_WRITE_USD_CRATE_LAYER_H

#include "write/usd/crate/values.h"

/* The spec above all prims, whose fields are the layer's metadata. */
#define PL_USDC_ROOT 0

/* The links are indices, or PL_NONE. */
typedef struct pl_usdc_spec {
    pl_crate_spec_type type;
    uint32_t name; /* a token */
    uint32_t parent, first_child, last_child, next_sibling;
    uint32_t last_use; /* of a field */
} pl_usdc_spec;

typedef struct pl_usdc_field_use {
    uint32_t field, previous;
} pl_usdc_field_use;

typedef struct pl_usdc_layer {
    pl_usdc_file file;
    PL_ARRAY(pl_usdc_spec) specs;
    /* A field is a name and a value, and any number of specs may use it. */
    pl_usdc_indices field_names;
    PL_ARRAY(pl_usdc_value) field_values;
    pl_table fields_by_value;
    PL_ARRAY(pl_usdc_field_use) uses;
} pl_usdc_layer;

bool pl_usdc_begin_layer(pl_usdc_layer *layer, pl_load *load);

/* `name` must be new among the parent's prims or properties. PL_USDC_ROOT if the write failed. */
uint32_t pl_usdc_add_spec(pl_usdc_layer *layer, uint32_t parent, pl_crate_spec_type type,
                          const char *name);

/* At most once for each name. PL_USDC_NO_VALUE adds nothing. */
void pl_usdc_add_field(pl_usdc_layer *layer, uint32_t spec, const char *name, pl_usdc_value value);

/* Completes layer->file.bytes. */
bool pl_usdc_end_layer(pl_usdc_layer *layer);

#endif
