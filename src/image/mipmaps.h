/* Makes an image's smaller levels. */
#ifndef PL_IMAGE_MIPMAPS_H
#define PL_IMAGE_MIPMAPS_H

#include "base/load.h"
#include "image/texels.h"

typedef struct pl_shrinker {
    const pl_texel_format *format;
    bool weighs_by_alpha; /* so that the colours of clear pixels don't bleed into visible ones */
    pl_texel *row, *sums; /* each as wide as the image */
} pl_shrinker;

/* Leaves row `y` of the level after `from` in work->row. */
void pl_shrink_row(pl_shrinker *work, const plinth_image_level *from, size_t face, uint32_t y);

/* How many levels there are from this size down to one pixel. */
static inline uint32_t pl_full_level_count(uint32_t width, uint32_t height) {
    uint32_t count = 1;
    for (uint32_t side = PL_MAX(width, height); side > 1; side /= 2) {
        count++;
    }
    return count;
}

/* Fills the level after `from`, for each of the uncompressed image's faces. False if the load
 * failed. */
bool pl_shrink_level(pl_load *load, const plinth_image *image, const pl_texel_format *format,
                     const plinth_image_level *from, const plinth_image_level *to);

/* Does nothing to an image that is compressed or has several levels. False if the load failed. */
bool pl_add_mipmaps(pl_load *load, plinth_image *image);

#endif
