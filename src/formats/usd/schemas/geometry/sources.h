/* Reads a gprim's arrays into a source that has no faces yet. */
#ifndef PL_FORMATS_USD_SCHEMAS_GEOMETRY_SOURCES_H
#define PL_FORMATS_USD_SCHEMAS_GEOMETRY_SOURCES_H

#include "formats/usd/schemas/geometry/outline.h"

/* The source shares the outline's points and indices. Both stay empty if it has no corners. */
bool pl_usd_read_source(pl_usd *usd, const pl_usd_gprim *gprim, pl_usd_outline *outline,
                        pl_source *source);

#endif
