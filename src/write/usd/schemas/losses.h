/* Warnings about the things of which no schema writes anything. */
#ifndef PL_WRITE_USD_SCHEMAS_LOSSES_H
#define PL_WRITE_USD_SCHEMAS_LOSSES_H

#include "write/usd/schemas/stage.h"

/* Once the meshes are planned. False if the write failed. */
bool pl_usdz_warn_of_losses(const pl_usdz_stage *stage);

#endif
