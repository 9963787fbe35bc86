/* Between the pixels of an uncompressed format and floats in linear light. */
#ifndef PL_IMAGE_TEXELS_H
#define PL_IMAGE_TEXELS_H

#include <plinth/plinth.h>

/* More than sRGB has codes per unit where they are densest, so no step holds two boundaries. */
#define PL_LINEAR_STEPS 4096

typedef struct pl_texel {
    float values[4];
} pl_texel;

typedef struct pl_texel_format {
    plinth_pixel_format pixels;
    /* For the colours of RGBA8. */
    float linear[256];
    float upper_bounds[256];                 /* of the values that round to each code */
    uint8_t first_code[PL_LINEAR_STEPS + 1]; /* of each step */
} pl_texel_format;

void pl_prepare_texel_format(pl_texel_format *format, const plinth_image *image);

void pl_load_texels(const pl_texel_format *format, const void *pixels, pl_texel *texels,
                    size_t count);
void pl_store_texels(const pl_texel_format *format, const pl_texel *texels, void *pixels,
                     size_t count);

static inline void pl_add_texel(pl_texel *sum, const pl_texel *texel, float weight) {
    for (size_t i = 0; i < 4; i++) {
        sum->values[i] += texel->values[i] * weight;
    }
}

/* Multiplies colours by their alpha before they are filtered, or undoes that afterwards. */
void pl_weigh_colors(pl_texel *texels, uint32_t count, bool undo);

/* Turns some of an image's halves or floats into RGBA8, which is encoded if the image is sRGB. */
void pl_narrow_floats(const plinth_image *image, const uint8_t *from, size_t count, uint8_t *out);

/* Whether an image of halves or floats has values that narrowing would visibly change. */
bool pl_exceeds_unit_range(const plinth_image *image);

#endif
