/* Tangents by Morten Mikkelsen's method, MikkTSpace, which normal maps are baked against. */
#ifndef PL_MESH_REFINE_TANGENTS_TANGENTS_H
#define PL_MESH_REFINE_TANGENTS_TANGENTS_H

#include "mesh/geometry.h"
#include "mesh/source.h"

/* The channel of the uvs that its tangents follow, or PL_NONE if it needs none. Nothing else about
 * a material has a say in the vertices. */
uint32_t pl_tangent_uvs_wanted_by(const plinth_material *material);

/* Whether some part of a source that is yet to be welded will be given tangents. */
bool pl_will_get_tangents(const plinth_options *options, const pl_source *source);

/* Makes them if they are wanted. A vertex that needs several is copied to the end. */
bool pl_add_tangents(pl_load *load, pl_geometry *geometry);

#endif
