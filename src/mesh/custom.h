/* Custom vertex attributes. A reader lists them all in its source's `customs`, and reads the values
 * of those that are wanted, one for each position. Vertices find them by origin: see origins.h. */
#ifndef PL_MESH_CUSTOM_H
#define PL_MESH_CUSTOM_H

#include "base/ranges.h"
#include "base/span.h"
#include "mesh/geometry.h"

/* Their values are floats, which have gaps between the integers from here on. */
#define PL_LAST_EXACT_INTEGER 0x1p24F

/* A record in the scene's memory, with no values. NULL if the load failed. */
const plinth_custom_attribute *pl_name_custom(pl_load *load, pl_span name, size_t width);

/* Whether the options ask for its values, in the part or in a layout. */
bool pl_wants_custom(const plinth_options *options, const plinth_custom_attribute *custom);

/* A block for the values of one of the source's attributes, at `count` positions, for the reader to
 * fill with finite numbers. NULL if the load failed. */
float *pl_add_custom_values(pl_load *load, pl_source *source, size_t index, uint32_t count);

/* A new block that has, for each position, the first one with the same custom values. NULL if no
 * two have the same, or if the load failed. */
uint32_t *pl_find_equal_custom_values(pl_load *load, const pl_source *source);

/* Writes `width` floats for each of some vertices, where their source has the attribute; the rest
 * of `out` stays. `hint` is where in a source's list it is likely to be. */
void pl_copy_custom_values(const pl_geometry *geometry, const char *name, size_t hint,
                           pl_range vertices, size_t width, float *out);

/* Once the geometry is packed: lists its attributes in its part, with values if they are wanted. */
bool pl_gather_customs(pl_load *load, const pl_geometry *geometry);

#endif
