/* Cuts quads into two triangles each. */
#ifndef PL_MESH_TRIANGULATE_QUADS_H
#define PL_MESH_TRIANGULATE_QUADS_H

#include "mesh/triangulate/triangulate.h"

/* pl_triangulate for faces of four corners. */
void pl_cut_quads(pl_cpu cpu, const pl_polygons *quads, uint32_t *triangles);

#endif
