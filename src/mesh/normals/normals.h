/* Makes the normals that a source lacks. */
#ifndef PL_MESH_NORMALS_NORMALS_H
#define PL_MESH_NORMALS_NORMALS_H

#include "mesh/source.h"

/* Gives a normal to every corner that lacks one, in the parts of triangles whose `channels` ask for
 * normals: by smoothing group if the source has them, otherwise smooth up to the load's crease
 * angle. Faces smooth into their neighbours in other parts too. */
bool pl_make_normals(pl_load *load, pl_source *source);

#endif
