/* Has Assimp parse a model in a child process. A damaged file can make Assimp crash, hang or take
 * any amount of memory, and there that costs only an error. */
#ifndef PL_ASSIMP_PROCESS_PARSE_H
#define PL_ASSIMP_PROCESS_PARSE_H

#include "assimp/process/files.h"
#include "assimp/process/transfer.h"

/* `copy` starts as zero. False if the load failed. */
bool pl_assimp_parse(pl_load *load, pl_finder *finder, const pl_assimp_library *library,
                     pl_assimp_model model, pl_assimp_copy *copy);

#endif
