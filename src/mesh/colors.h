/* Vertex colours as files state them. */
#ifndef PL_MESH_COLORS_H
#define PL_MESH_COLORS_H

#include "mesh/source.h"

/* Turns sRGB colours and their alphas, which run from 0 to `white`, into linear ones from 0 to 1.
 * Values outside that range are clamped. */
bool pl_linearize_colors(pl_load *load, pl_channel *colors, float white);

#endif
