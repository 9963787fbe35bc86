/* What USD's value types are made of, and converting their numbers to what a caller asks for. Both
 * forms name a type by its number in a crate. */
#ifndef PL_FORMATS_USD_SYNTAX_TYPES_H
#define PL_FORMATS_USD_SYNTAX_TYPES_H

#include "formats/usd/syntax/crate/format.h"
#include "formats/usd/syntax/values.h"

#define PL_USD_NO_TYPE ((pl_crate_type)0)

typedef struct pl_usd_shape {
    pl_crate_type scalar; /* from PL_CRATE_BOOL to PL_CRATE_DOUBLE */
    uint8_t width;        /* how many numbers; 0 for a type that has none */
    uint8_t rows;         /* of a matrix, or else 0 */
    bool is_quaternion;
} pl_usd_shape;

pl_usd_shape pl_usd_shape_of(pl_crate_type type);

/* For a name such as "point3f". PL_USD_NO_TYPE if it is unknown. */
pl_crate_type pl_usd_type_named(pl_span name);

static inline pl_crate_type pl_usd_type_of(pl_usd_value value) {
    return value.bits & PL_CRATE_IS_ARRAY_EDIT
               ? PL_USD_NO_TYPE
               : (pl_crate_type)(value.bits >> PL_CRATE_TYPE_SHIFT & 0xFF);
}

static inline uint64_t pl_usd_bits_of_type(pl_crate_type type) {
    return (uint64_t)type << PL_CRATE_TYPE_SHIFT;
}

static inline bool pl_usd_is_array(pl_usd_value value) {
    return (value.bits & PL_CRATE_IS_ARRAY) != 0;
}

static inline bool pl_usd_is_word_type(pl_crate_type type) {
    return (type >= PL_CRATE_STRING && type <= PL_CRATE_ASSET) || type == PL_CRATE_PATH_EXPRESSION;
}

static inline bool pl_usd_is_whole(pl_crate_type scalar) {
    return scalar < PL_CRATE_HALF;
}

size_t pl_usd_scalar_size(pl_crate_type scalar);

/* The scalar type that has the same bytes. */
pl_crate_type pl_usd_scalar_of(pl_usd_element element);

static inline size_t pl_usd_element_size(pl_usd_element element) {
    return element == PL_USD_FLOATS || element == PL_USD_INT32S ? 4 : 8;
}

/* `from` need not be aligned. Only whole scalars may become whole elements. */
void pl_usd_convert(pl_crate_type scalar, const void *from, pl_usd_element element, void *to,
                    size_t count);

#endif
