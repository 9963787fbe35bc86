/* Which material a prim has, by UsdShade's rules of binding. */
#ifndef PL_FORMATS_USD_SCHEMAS_MATERIALS_BINDINGS_H
#define PL_FORMATS_USD_SCHEMAS_MATERIALS_BINDINGS_H

#include "formats/usd/schemas/conversion.h"

/* A Material prim, or NULL. */
pl_usd_prim *pl_usd_bound_material(pl_usd *usd, pl_usd_prim *prim);

#endif
