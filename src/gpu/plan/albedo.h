/* How much of an even light a surface reflects, by the angle to the eye and the roughness. */
#ifndef PLINTH_GPU_PLAN_ALBEDO_H
#define PLINTH_GPU_PLAN_ALBEDO_H

#include <stdint.h>

#define PL_GPU_ALBEDO_SIDE 32

/* Fills in RGBA halves, as shaders/microfacets.glsl reads them. The cosine rises along a row, and
 * the roughness down the rows, each from exactly 0 to exactly 1. */
void pl_gpu_integrate_albedo(uint16_t *texels);

#endif
