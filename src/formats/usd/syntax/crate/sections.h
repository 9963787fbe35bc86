/* The sections of a crate that describe its specs. Each function reads from the start of one. */
#ifndef PL_FORMATS_USD_SYNTAX_CRATE_SECTIONS_H
#define PL_FORMATS_USD_SYNTAX_CRATE_SECTIONS_H

#include "formats/usd/syntax/crate/cursor.h"

bool pl_usdc_read_paths(pl_usdc_cursor cursor);

/* A section that the file lacks is at 0. */
bool pl_usdc_read_specs(pl_usd_layer *layer, pl_usdc_cursor fields, pl_usdc_cursor sets_start,
                        pl_usdc_cursor specs);

#endif
