/* Reads the values of a layer's fields, in either form. A value that is missing, blocked or of
 * another type than is asked for reads as nothing. One that is damaged fails the load, with its
 * line or offset, and reads as nothing too, so a caller may check pl_failed once after many.
 *
 * Each call does its work anew, and counts it against the load's limits. None is for a task. */
#ifndef PL_FORMATS_USD_SYNTAX_VALUES_H
#define PL_FORMATS_USD_SYNTAX_VALUES_H

#include "formats/usd/syntax/layer.h"

/* Whether it is `None`, which hides the opinions of weaker layers. */
bool pl_usd_is_block(pl_usd_value value);

/* Whether two are one stored value. A crate stores equal values once. */
static inline bool pl_usd_is_same(pl_usd_value a, pl_usd_value b) {
    return a.layer == b.layer && a.bits == b.bits && a.details == b.details;
}

/* ---- Numbers ------------------------------------------------------------------------------- */

/* Any type that is made of numbers reads as them, in the text's order, but that a quaternion is
 * x, y, z, w. A bool is 0 or 1. They may be infinite or NaN. */

/* Reads a value that is no array, from a bool to a matrix. Returns how many numbers it has; with
 * none, `out` stays as it is. */
size_t pl_usd_read_numbers(pl_usd_value value, double out[16]);

typedef enum pl_usd_element {
    PL_USD_FLOATS,
    PL_USD_DOUBLES,
    PL_USD_INT32S, /* from whole types alone; one that doesn't fit becomes the nearest that does */
    PL_USD_INT64S
} pl_usd_element;

typedef struct pl_usd_array {
    pl_usd_value value; /* one that is no array reads as a single item */
    pl_usd_element element;

    /* A new block with count * width numbers, for the caller to keep or release. NULL if none,
     * as for an empty array, which unlike nothing has a width. */
    union {
        void *block;
        float *floats;
        double *doubles;
        int32_t *int32s;
        int64_t *int64s;
    };
    uint32_t count; /* below PL_NONE */
    uint32_t width; /* 3 for a point3f[] */
} pl_usd_array;

/* Fills in arrays whose `value` and `element` are set, on all threads if they are large. False if
 * the load failed. */
bool pl_usd_read_arrays(pl_load *load, pl_usd_array *arrays, size_t count);

/* ---- Words and lists ----------------------------------------------------------------------- */

/* A token, a string or an asset's path, with its escapes undone. NULL for nothing. */
const pl_usd_token *pl_usd_read_word(pl_usd_value value);

/* One entry of a list, or of a dictionary. */
typedef struct pl_usd_item {
    /* A token, a string or an asset's path, or an entry's key. NULL for a bare path. */
    const pl_usd_token *word;
    /* Absolute: the text's relative ones start from their prim, with no variant selections. NULL
     * where a reference leaves it to the default prim. */
    const pl_usd_path *path;
    double offset, scale;         /* of a reference, a payload or a sublayer; 0 and 1 if unstated */
    const pl_usd_token *selected; /* the variant, in a selection; `word` is its set */
    int64_t integer;              /* in an instancer's "inactiveIds" */
} pl_usd_item;

/* In scratch records. */
typedef struct pl_usd_items {
    const pl_usd_item *items;
    size_t count;
} pl_usd_items;

/* An array or list of words, or a "variantSelection". A single word reads as a list of one. */
pl_usd_items pl_usd_read_items(pl_usd_value value);

/* The paths that the layer's "subLayers" names, strongest first, with their offsets. */
pl_usd_items pl_usd_read_sublayers(const pl_usd_layer *layer);

typedef enum pl_usd_edit {
    PL_USD_EXPLICIT,
    PL_USD_DELETE,
    PL_USD_ADD,
    PL_USD_PREPEND,
    PL_USD_APPEND,
    PL_USD_REORDER,
    PL_USD_EDIT_COUNT
} pl_usd_edit;

/* How one spec changes a list of references, payloads, paths or words. */
typedef struct pl_usd_list_op {
    bool is_explicit; /* it replaces the list, even with nothing */
    pl_usd_items edits[PL_USD_EDIT_COUNT];
} pl_usd_list_op;

pl_usd_list_op pl_usd_read_list_op(pl_usd_value value);

/* ---- Time samples -------------------------------------------------------------------------- */

/* In scratch records. The times are finite, and each is above the one before. */
typedef struct pl_usd_samples {
    const double *times;
    const pl_usd_value *values;
    size_t count;
} pl_usd_samples;

pl_usd_samples pl_usd_read_samples(pl_usd_value value);

#endif
