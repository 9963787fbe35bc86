/* From primvars to the channels of a source. */
#ifndef PL_FORMATS_USD_SCHEMAS_GEOMETRY_CHANNELS_H
#define PL_FORMATS_USD_SCHEMAS_GEOMETRY_CHANNELS_H

#include "formats/usd/schemas/geometry/outline.h"

/* Gives each item `width` floats. Those that it lacks are 1, but one number stands for a grey. */
bool pl_usd_widen(pl_load *load, pl_usd_array *values, uint32_t width);

/* Takes over a primvar's arrays, whose values are fit for the scene. The channel gets an index for
 * each of the outline's corners, unless the points' serve, or stays empty if the primvar doesn't
 * fit. */
bool pl_usd_make_channel(pl_usd *usd, const pl_usd_outline *outline, const pl_usd_primvar *primvar,
                         pl_usd_array *values, pl_usd_array *indices, pl_channel *channel);

/* Multiplies the alpha of the colours, which may be empty, by a channel of single numbers, which it
 * releases. */
bool pl_usd_add_opacities(pl_load *load, const pl_usd_outline *outline, pl_channel *colors,
                          pl_channel *opacities);

#endif
