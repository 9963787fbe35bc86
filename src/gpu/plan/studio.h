/* The built-in environment and its lamps, in view space, so that they move with the camera. */
#ifndef PLINTH_GPU_PLAN_STUDIO_H
#define PLINTH_GPU_PLAN_STUDIO_H

#include "panorama.h"

typedef struct pl_studio_lamp {
    float direction[3]; /* toward it */
    float strength;
} pl_studio_lamp;

/* Phong shading has no environment, and three lamps. Lit shading has only the first of them, the
 * key light, whose shadows give the picture its depth. */
#define PL_PHONG_LAMP_COUNT 3
extern const pl_studio_lamp pl_studio_lamps[PL_PHONG_LAMP_COUNT];
#define PL_LIT_KEY_STRENGTH 0.5F

pl_panorama pl_paint_studio(pl_load *load);

#endif
