/* UsdGeom's camera and UsdLux's lights. */
#ifndef PL_FORMATS_USD_SCHEMAS_CAMERAS_AND_LIGHTS_H
#define PL_FORMATS_USD_SCHEMAS_CAMERAS_AND_LIGHTS_H

#include "formats/usd/schemas/conversion.h"

bool pl_usd_add_camera(pl_usd *usd, const pl_usd_prim *prim, plinth_node *node);

bool pl_usd_is_light(const pl_usd_prim *prim);
bool pl_usd_add_light(pl_usd *usd, const pl_usd_prim *prim, plinth_node *node);

#endif
