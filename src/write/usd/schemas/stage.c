/* Turns prims, attributes and relationships into a layer's specs and fields. */
#include "write/usd/schemas/stage.h"

#include <stdio.h>

enum {
    LONGEST_STEM = 64, /* of a name, before any number that sets it apart */
    DEF = 0,
    CLASS = 2,
    UNIFORM = 1,
    MOST_TRANSFORM_OPS = 4
};

/* ---- Names --------------------------------------------------------------------------------- */

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Phones have versions of USD that allow only ASCII. */
static pl_usdz_name identifier_like(const char *text) {
    pl_usdz_name name = {"_"};
    size_t size = is_digit(*text) ? 1 : 0;
    for (; *text && size < LONGEST_STEM; text++) {
        char lower = pl_ascii_lower(*text);
        name.text[size++] = (char)(is_digit(lower) || (lower >= 'a' && lower <= 'z') ? *text : '_');
    }
    return name;
}

/* The table holds the last number that each name was given, so many of one name stay quick. */
pl_usdz_name pl_usdz_make_name(pl_load *load, pl_table *taken, uint64_t scope, const char *wanted,
                               const char *fallback) {
    const pl_usdz_name stem = identifier_like(*wanted ? wanted : fallback);
    pl_usdz_name name = stem;
    uint32_t *last = pl_table_place(load, taken, scope, pl_span_of(stem.text));
    while (last && *last != PL_NONE &&
           pl_table_find(taken, scope, pl_span_of(name.text)) != PL_NONE) {
        snprintf(name.text, sizeof name.text, "%.*s_%u", LONGEST_STEM, stem.text,
                 (unsigned)++*last);
    }
    last = pl_table_place(load, taken, scope, pl_span_of(name.text));
    if (last) {
        *last = 0;
    }
    return name;
}

const char *pl_usdz_make_label(pl_load *load, pl_table *taken, const char *wanted,
                               const pl_usdz_name *identifier) {
    uint32_t *last = *wanted ? pl_table_place(load, taken, 0, pl_span_of(wanted)) : NULL;
    if (!last || *last != PL_NONE) {
        return identifier->text;
    }
    *last = 0;
    return wanted;
}

/* ---- Prims --------------------------------------------------------------------------------- */

static uint32_t add_prim(pl_usdz_stage *stage, uint32_t parent, uint32_t specifier,
                         const char *type, const char *name, const char *fallback) {
    pl_usdc_layer *layer = &stage->layer;
    pl_usdz_name own = pl_usdz_make_name(stage->load, &stage->taken_names, parent, name, fallback);
    uint32_t prim = pl_usdc_add_spec(layer, parent, PL_CRATE_PRIM_SPEC, own.text);
    pl_usdc_add_field(layer, prim, "specifier", pl_usdc_inlined(PL_CRATE_SPECIFIER, specifier));
    pl_usdc_add_field(layer, prim, "typeName", pl_usdc_token(stage->file, type));
    if (*name && strcmp(name, own.text) != 0) {
        pl_usdc_add_field(layer, prim, "displayName", pl_usdc_string(stage->file, name));
    }
    return prim;
}

uint32_t pl_usdz_add_prim(pl_usdz_stage *stage, uint32_t parent, const char *type,
                          const char *name) {
    return add_prim(stage, parent, DEF, type, name, type);
}

uint32_t pl_usdz_add_helper(pl_usdz_stage *stage, uint32_t parent, const char *type,
                            const char *role) {
    return add_prim(stage, parent, DEF, type, "", role);
}

uint32_t pl_usdz_add_class(pl_usdz_stage *stage, uint32_t parent, const char *role) {
    return add_prim(stage, parent, CLASS, "Scope", "", role);
}

void pl_usdz_apply(pl_usdz_stage *stage, uint32_t prim, const char *const *schemas, size_t count) {
    pl_usdc_add_field(&stage->layer, prim, "apiSchemas",
                      pl_usdc_token_list(stage->file, schemas, count));
}

/* ---- Properties ---------------------------------------------------------------------------- */

static void make_uniform(pl_usdz_stage *stage, uint32_t property) {
    pl_usdc_add_field(&stage->layer, property, "variability",
                      pl_usdc_inlined(PL_CRATE_VARIABILITY, UNIFORM));
}

uint32_t pl_usdz_set(pl_usdz_stage *stage, uint32_t prim, const char *type, const char *name,
                     pl_usdc_value value) {
    uint32_t attribute = pl_usdc_add_spec(&stage->layer, prim, PL_CRATE_ATTRIBUTE_SPEC, name);
    pl_usdc_add_field(&stage->layer, attribute, "typeName", pl_usdc_token(stage->file, type));
    pl_usdc_add_field(&stage->layer, attribute, "default", value);
    return attribute;
}

void pl_usdz_set_uniform(pl_usdz_stage *stage, uint32_t prim, const char *type, const char *name,
                         pl_usdc_value value) {
    make_uniform(stage, pl_usdz_set(stage, prim, type, name, value));
}

void pl_usdz_set_float(pl_usdz_stage *stage, uint32_t prim, const char *name, float value) {
    pl_usdz_set(stage, prim, "float", name, pl_usdc_item(stage->file, PL_CRATE_FLOAT, &value));
}

void pl_usdz_set_token(pl_usdz_stage *stage, uint32_t prim, const char *name, const char *token) {
    pl_usdz_set(stage, prim, "token", name, pl_usdc_token(stage->file, token));
}

void pl_usdz_connect(pl_usdz_stage *stage, uint32_t prim, const char *type, const char *name,
                     uint32_t source) {
    uint32_t attribute = pl_usdz_set(stage, prim, type, name, PL_USDC_NO_VALUE);
    pl_usdc_add_field(&stage->layer, attribute, "connectionPaths",
                      pl_usdc_path_list(stage->file, &source, 1));
}

void pl_usdz_relate(pl_usdz_stage *stage, uint32_t prim, const char *name, const uint32_t *targets,
                    size_t count) {
    uint32_t relationship = pl_usdc_add_spec(&stage->layer, prim, PL_CRATE_RELATIONSHIP_SPEC, name);
    make_uniform(stage, relationship);
    pl_usdc_add_field(&stage->layer, relationship, "targetPaths",
                      pl_usdc_path_list(stage->file, targets, count));
}

/* ---- Transforms ---------------------------------------------------------------------------- */

void pl_usdz_order_transform(pl_usdz_stage *stage, uint32_t prim, const char *const *names,
                             size_t count) {
    uint32_t tokens[MOST_TRANSFORM_OPS];
    for (size_t i = 0; i < count; i++) {
        tokens[i] = pl_usdc_token_index(stage->file, names[i]);
    }
    pl_usdz_set_uniform(stage, prim, "token[]", "xformOpOrder",
                        pl_usdc_array(stage->file, PL_CRATE_TOKEN, tokens, count));
}

/* USD lists rows, but multiplies row vectors, so its numbers are in plinth's order. */
void pl_usdz_place(pl_usdz_stage *stage, uint32_t prim, const float matrix[16]) {
    static const char *const name = "xformOp:transform";
    if (pl_is_identity(matrix)) {
        return;
    }
    double wide[16];
    for (size_t i = 0; i < 16; i++) {
        wide[i] = matrix[i];
    }
    pl_usdz_set(stage, prim, "matrix4d", name, pl_usdc_item(stage->file, PL_CRATE_MATRIX4D, wide));
    pl_usdz_order_transform(stage, prim, &name, 1);
}
