/* Vertex layouts, and writing vertices in them. */
#ifndef PL_MESH_PACK_H
#define PL_MESH_PACK_H

#include "mesh/slices.h"

/* Sets the attributes and stride of buffers whose vertices have these channels. */
bool pl_describe_layout(pl_load *load, uint32_t channels, plinth_buffers *buffers);

/* Writes the slice's vertices, unless `out` is NULL, and measures their bounds. */
void pl_pack_vertices(pl_slice *slice, float *out);

#endif
