/* Decimal numbers, read the same in every locale. */
#ifndef PL_TEXT_NUMBER_H
#define PL_TEXT_NUMBER_H

#include "base/span.h"

/* True if all of `word` is a number that a float can hold. It is rounded exactly as strtof rounds.
 * The decimal point may be a comma, and the exponent Fortran's D. "nan" and "inf" are not numbers.
 */
bool pl_parse_float(pl_span word, float *value);

/* The same for a double, to within a few units in its last place. */
bool pl_parse_double(pl_span word, double *value);

/* Slower, but gives back the very double that was printed, if that is from 1e-250 to 1e250 in size.
 * A number that is too large becomes infinite. */
bool pl_parse_printed_double(pl_span word, double *value);

/* True if all of `word` is a whole number. One that 32 bits can't hold becomes +-INT32_MAX. */
bool pl_parse_integer(pl_span word, int32_t *value);

#endif
