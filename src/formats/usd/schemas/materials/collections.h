/* Collections: sets of prims, stated as paths to include and to exclude. */
#ifndef PL_FORMATS_USD_SCHEMAS_MATERIALS_COLLECTIONS_H
#define PL_FORMATS_USD_SCHEMAS_MATERIALS_COLLECTIONS_H

#include "formats/usd/schemas/conversion.h"

typedef struct pl_usd_collection pl_usd_collection;

/* By its path, as in </Car.collection:chrome>. NULL if the load failed. */
const pl_usd_collection *pl_usd_read_collection(pl_usd *usd, const pl_usd_path *path);

bool pl_usd_is_member(pl_load *load, const pl_usd_collection *collection, const pl_usd_path *path);

#endif
