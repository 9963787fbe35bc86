/* The scene's tree of nodes as prims, with the meshes and cameras that they place. */
#ifndef PL_WRITE_USD_SCHEMAS_NODES_H
#define PL_WRITE_USD_SCHEMAS_NODES_H

#include "write/usd/schemas/stage.h"

/* Sets stage->model and each node's prim, once the rigs and maps are planned. */
bool pl_usdz_write_nodes(pl_usdz_stage *stage);

#endif
