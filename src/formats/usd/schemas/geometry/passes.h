/* The passes over a gprim's large arrays that check them and bring them into plinth's conventions,
 * all at once and on all threads. */
#ifndef PL_FORMATS_USD_SCHEMAS_GEOMETRY_PASSES_H
#define PL_FORMATS_USD_SCHEMAS_GEOMETRY_PASSES_H

#include "formats/usd/syntax/values.h"

typedef enum pl_usd_pass_kind {
    PL_USD_FIND_RANGE,   /* of whole numbers, as if they were unsigned */
    PL_USD_CHECK_FINITE, /* changes nothing */
    PL_USD_NORMALIZE,    /* a bad normal becomes NaNs */
    PL_USD_FLIP_V,       /* a bad coordinate becomes 0 */
    PL_USD_CLAMP_COLORS  /* a bad component becomes 1 */
} pl_usd_pass_kind;

typedef struct pl_usd_findings {
    uint32_t least, greatest;
    uint64_t bad_count;
} pl_usd_findings;

typedef struct pl_usd_pass {
    pl_usd_pass_kind kind;
    const pl_usd_array *array;
    pl_usd_findings found;
} pl_usd_pass;

bool pl_usd_run_passes(pl_load *load, pl_usd_pass *passes, size_t count);

#endif
