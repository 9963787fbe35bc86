/* Morph targets as UsdSkel's BlendShape prims. Their weights are in the rig's animation. */
#ifndef PL_WRITE_USD_SCHEMAS_BLEND_SHAPES_H
#define PL_WRITE_USD_SCHEMAS_BLEND_SHAPES_H

#include "write/usd/schemas/stage.h"

/* Gives each of the node's targets a name in its rig, by which that finds its weight. */
void pl_usdz_name_blend_shapes(pl_usdz_stage *stage, const plinth_node *node);

/* For a shape of the node whose targets were named last. */
void pl_usdz_write_blend_shapes(pl_usdz_stage *stage, uint32_t prim, const pl_usdz_shape *shape,
                                const plinth_node *node);

#endif
