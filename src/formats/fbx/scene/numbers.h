/* From a file's doubles and degrees to a scene's floats and radians. */
#ifndef PL_FORMATS_FBX_SCENE_NUMBERS_H
#define PL_FORMATS_FBX_SCENE_NUMBERS_H

#include "base/compiler.h"

#include <float.h>
#include <math.h>

#define PL_FBX_RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

/* The nearest finite float, and never -0. */
static inline float pl_fbx_float(double value) {
    return isnan(value) ? 0 : (float)PL_MAX(-FLT_MAX, PL_MIN(value, FLT_MAX)) + 0.0F;
}

#endif
