/* The caller's options at the start of a load. */
#ifndef PL_API_OPTIONS_H
#define PL_API_OPTIONS_H

#include "base/load.h"

/* Begins a load with the caller's options, which may be NULL or from another version of the header.
 * If they are invalid, the load has failed. Either way it must be ended. */
bool pl_begin_with_options(pl_load *load, const plinth_options *options, size_t size,
                           const char *path);

#endif
