/* UsdSkel's Skeleton and SkelAnimation prims. */
#ifndef PL_WRITE_USD_SCHEMAS_SKELETONS_H
#define PL_WRITE_USD_SCHEMAS_SKELETONS_H

#include "write/usd/schemas/rigs.h"

/* As the 16 doubles of a matrix4d. */
void pl_usdz_store_affine(const pl_affine *matrix, double out[16]);

/* Writes each of stage->rigs, and binds its meshes to it. The nodes must have been written. */
bool pl_usdz_write_skeletons(pl_usdz_stage *stage);

#endif
