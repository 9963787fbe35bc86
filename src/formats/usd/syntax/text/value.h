/* How a text layer's values wait to be read. Their bits have a type and an array flag as a crate's
 * do, and the type says what their details are:
 *
 *     numbers and words        their text, whose size is in the low bits
 *     the same, PL_USDA_TOKEN  a pl_usd_token
 *     PL_CRATE_TOKEN_VECTOR    a pl_usd_items
 *     PL_CRATE_PATH_LIST_OP    a pl_usd_list_op, of any kind of item
 *     PL_CRATE_TIME_SAMPLES    a pl_usd_samples */
#ifndef PL_FORMATS_USD_SYNTAX_TEXT_VALUE_H
#define PL_FORMATS_USD_SYNTAX_TEXT_VALUE_H

#include "formats/usd/syntax/forms.h"
#include "formats/usd/syntax/text/lexer.h"

#define PL_USDA_TOKEN ((uint64_t)1 << 62)
#define PL_USDA_HAS_COMMENTS ((uint64_t)1 << 61) /* within an array of numbers */

static inline pl_span pl_usda_text_of(pl_usd_value value) {
    return (pl_span){value.details, (size_t)(value.bits & PL_CRATE_PAYLOAD_MASK)};
}

/* Takes one number, which may be inf or nan. */
bool pl_usda_take_double(pl_usda_lexer *lexer, double *number);

/* Takes one number, tuple or matrix, and stores its numbers as the type rounds them. */
bool pl_usda_take_numbers(pl_usda_lexer *lexer, pl_usd_shape shape, pl_usd_element element,
                          void *out);

/* To the nearest half, which may be infinite. */
float pl_usda_round_to_half(float number);

#endif
