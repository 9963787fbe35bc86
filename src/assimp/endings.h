/* Assimp reads several text formats as far as they go, and calls half a model a success. */
#ifndef PL_ASSIMP_ENDINGS_H
#define PL_ASSIMP_ENDINGS_H

#include "base/span.h"

/* Fails the load if `text` visibly stops short of what its format calls for. */
bool pl_assimp_check_ending(pl_load *load, pl_span extension, pl_span text);

#endif
