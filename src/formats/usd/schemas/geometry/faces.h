/* Shares a gprim's faces out among its subsets, and leaves out those that aren't drawn. */
#ifndef PL_FORMATS_USD_SCHEMAS_GEOMETRY_FACES_H
#define PL_FORMATS_USD_SCHEMAS_GEOMETRY_FACES_H

#include "formats/usd/schemas/geometry/outline.h"

/* Gives the source its runs, of which there may be none. Each one's `part` is a subset's. */
bool pl_usd_add_faces(pl_usd *usd, const pl_usd_gprim *gprim, const pl_usd_outline *outline,
                      pl_source *source);

#endif
