/* The USDZ writer.
 *
 *     schemas/    say what the scene is in USD's terms, as the prims of one layer
 *     crate/      encodes that layer as a .usdc file
 *     package.c   zips it with its images */
#ifndef PL_WRITE_USD_USDZ_H
#define PL_WRITE_USD_USDZ_H

#include "write/usd/package.h"

/* Fills an empty package, and warns of what is left out. `clip` may be NULL. */
bool pl_make_usdz(pl_load *load, const plinth_scene *scene, const plinth_write_options *options,
                  const plinth_animation *clip, pl_package *package);

#endif
