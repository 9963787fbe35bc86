/* The vertices and triangles of all meshes, as one source. */
#ifndef PL_FORMATS_3MF_MESHES_H
#define PL_FORMATS_3MF_MESHES_H

#include "formats/3mf/package.h"

/* Reads all positions again, in double precision, relative to `centre`. */
bool pl_3mf_reread_vertices(pl_3mf_package *package, const double centre[3]);

#endif
