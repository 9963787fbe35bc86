/* The variants that the caller chooses, as in "paint=red,wheels=wide". */
#ifndef PL_FORMATS_USD_COMPOSITION_VARIANTS_H
#define PL_FORMATS_USD_COMPOSITION_VARIANTS_H

#include "formats/usd/composition/stage.h"

/* Reads options.variant, before any prim is composed. */
bool pl_usd_read_choices(pl_usd_stage *stage);

/* Once all prims are composed: fails the load if a choice fitted none of them. */
bool pl_usd_check_choices(const pl_usd_stage *stage);

/* Lists the variants in the layers that were opened, once each, with those of a set together. */
typedef PL_ARRAY(const pl_usd_path *) pl_usd_variants;
bool pl_usd_list_variants(const pl_usd_stage *stage, pl_usd_variants *variants);

#endif
