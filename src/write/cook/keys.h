/* One track's keys, as columns. */
#ifndef PL_WRITE_COOK_KEYS_H
#define PL_WRITE_COOK_KEYS_H

#include "scene/rigs.h"
#include "write/cook/cook.h"

/* Fills in the rest of `out`, whose `source` and `times_users` are set. The error is an angle for a
 * rotation, a length for a translation, and otherwise that of each number. */
bool pl_cook_keys(pl_load *load, double error, pl_cooked_track *out);

#endif
