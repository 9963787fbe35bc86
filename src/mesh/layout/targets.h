/* Writes the morph targets of packed parts, dense or sparse as the options ask. */
#ifndef PL_MESH_LAYOUT_TARGETS_H
#define PL_MESH_LAYOUT_TARGETS_H

#include "mesh/geometry.h"

/* Each geometry's vertices must be its part's, one for one. */
bool pl_gather_morphs(pl_load *load, const pl_geometries *geometries);

#endif
