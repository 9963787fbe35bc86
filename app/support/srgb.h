/* The sRGB curve and its inverse, for values from 0 to 1. */
#ifndef APP_SUPPORT_SRGB_H
#define APP_SUPPORT_SRGB_H

#include <math.h>

static inline float srgb_to_linear(float value) {
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static inline float linear_to_srgb(float value) {
    return value <= 0.0031308F ? value * 12.92F : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
}

#endif
