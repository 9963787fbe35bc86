/* Gives a gprim's node its mesh. */
#ifndef PL_FORMATS_USD_SCHEMAS_GEOMETRY_MESHES_H
#define PL_FORMATS_USD_SCHEMAS_GEOMETRY_MESHES_H

#include "formats/usd/schemas/geometry/gprim.h"

bool pl_usd_add_gprim(pl_usd *usd, pl_usd_prim *prim, plinth_node *node);

#endif
