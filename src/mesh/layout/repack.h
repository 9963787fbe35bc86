/* Writes refined geometries into the scene's buffers, in the layout that the options ask for. */
#ifndef PL_MESH_LAYOUT_REPACK_H
#define PL_MESH_LAYOUT_REPACK_H

#include "mesh/geometry.h"

/* Sets the scene's buffers, and gives each geometry its finished `part`. */
bool pl_repack(pl_load *load, const pl_geometries *geometries, plinth_scene *scene);

#endif
