/* The scene's meshes. */
#ifndef PL_FORMATS_COLLADA_MESHES_H
#define PL_FORMATS_COLLADA_MESHES_H

#include "formats/collada/document.h"

/* Gives each node that has a shape its mesh, and its skin and morph weights. */
bool pl_dae_add_meshes(pl_dae *dae);

#endif
