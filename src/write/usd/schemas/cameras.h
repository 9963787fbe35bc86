/* UsdGeom's Camera. */
#ifndef PL_WRITE_USD_SCHEMAS_CAMERAS_H
#define PL_WRITE_USD_SCHEMAS_CAMERAS_H

#include "write/usd/schemas/stage.h"

/* All but its transform. */
void pl_usdz_write_camera(pl_usdz_stage *stage, uint32_t prim, const plinth_camera *camera);

#endif
