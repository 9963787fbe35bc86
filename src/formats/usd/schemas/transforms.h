/* A prim's transform, which is the product of the operations that its xformOpOrder lists. */
#ifndef PL_FORMATS_USD_SCHEMAS_TRANSFORMS_H
#define PL_FORMATS_USD_SCHEMAS_TRANSFORMS_H

#include "formats/usd/schemas/conversion.h"

/* Adds the prim's node, with its motion. If `may_reset`, "!resetXformStack!" makes it a root. NULL
 * if the load failed. */
plinth_node *pl_usd_add_placed_node(pl_usd *usd, const pl_usd_prim *prim, plinth_node *parent,
                                    bool may_reset);

#endif
