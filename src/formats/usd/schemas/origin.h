/* Keeps a model precise however far out its transforms put it. */
#ifndef PL_FORMATS_USD_SCHEMAS_ORIGIN_H
#define PL_FORMATS_USD_SCHEMAS_ORIGIN_H

#include "formats/usd/schemas/conversion.h"

/* Once all nodes are added: sets the builder's origin, and moves the nodes to match. */
bool pl_usd_choose_origin(pl_usd *usd);

/* What a node's stated transform then becomes. */
pl_affine pl_usd_shifted(const pl_usd *usd, const plinth_node *node, const pl_affine *stated);

#endif
