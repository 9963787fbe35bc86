/* Walks the stage, and gives each prim that has a place in the world a node. */
#ifndef PL_FORMATS_USD_SCHEMAS_NODES_H
#define PL_FORMATS_USD_SCHEMAS_NODES_H

#include "formats/usd/schemas/conversion.h"

bool pl_usd_add_nodes(pl_usd *usd);

#endif
