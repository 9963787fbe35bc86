/* Point instancers, which place copies of prototype prims by arrays of positions. */
#ifndef PL_FORMATS_USD_SCHEMAS_INSTANCERS_H
#define PL_FORMATS_USD_SCHEMAS_INSTANCERS_H

#include "formats/usd/schemas/conversion.h"

typedef struct pl_usd_instancer pl_usd_instancer;

/* NULL if the load failed. */
pl_usd_instancer *pl_usd_read_instancer(pl_usd *usd, pl_usd_prim *prim, plinth_node *node);

/* Gives the next prototype whose nodes are needed, and the node to put them under. They must all be
 * added before it is called again. False if there are no more, or the load failed. */
bool pl_usd_next_copy(pl_usd *usd, pl_usd_instancer *instancer, pl_usd_prim **prototype,
                      plinth_node **parent);

#endif
