/* UsdGeom's Mesh and Points, with their primvars and what binds them to materials and joints. */
#ifndef PL_WRITE_USD_SCHEMAS_MESHES_H
#define PL_WRITE_USD_SCHEMAS_MESHES_H

#include "write/usd/schemas/stage.h"

/* Fills in stage->meshes for those that the loaded scene places, and warns of what they lose. */
bool pl_usdz_plan_meshes(pl_usdz_stage *stage);

/* Fills a prim of the shape's type. `node` skins and morphs it, and is NULL for a prototype. */
void pl_usdz_write_shape(pl_usdz_stage *stage, uint32_t prim, const pl_usdz_shape *shape,
                         const plinth_node *node);

#endif
