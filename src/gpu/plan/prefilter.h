/* Blurs a panorama as a rough surface would mirror it. */
#ifndef PLINTH_GPU_PLAN_PREFILTER_H
#define PLINTH_GPU_PLAN_PREFILTER_H

#include "panorama.h"

/* `pyramid` is the panorama at `count` sizes, each half of the last. The result has the first's
 * size, and a weight of 1. With a roughness of 1 it is what a white matte surface shows. */
pl_panorama pl_prefilter(pl_load *load, const pl_panorama *pyramid, size_t count, double roughness);

#endif
