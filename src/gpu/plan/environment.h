/* An environment as shaders/environment.glsl reads it: one texture, whose first level is sharp and
 * whose others are what ever rougher surfaces mirror. */
#ifndef PLINTH_GPU_PLAN_ENVIRONMENT_H
#define PLINTH_GPU_PLAN_ENVIRONMENT_H

#include "gpu/upload.h"
#include "plan.h"

typedef struct pl_gpu_environment {
    pl_gpu_texture texture; /* the caller releases its pixels, and gives it a version */
    double second_roughness;
    /* The most that a white matte surface shows. Texels are divided by it, so that halves hold
     * them.
     */
    double brightness;
} pl_gpu_environment;

/* A NULL image gives the studio. */
bool pl_gpu_make_environment(pl_load *load, const plinth_image *image, uint32_t max_texture_size,
                             pl_gpu_environment *made);

#endif
