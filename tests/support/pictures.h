/* Writes small image files of any content, without the libraries that read them. */
#ifndef TESTS_SUPPORT_PICTURES_H
#define TESTS_SUPPORT_PICTURES_H

#include "support/folder.h"
#include "support/testing.h"

typedef struct png_picture {
    uint32_t width, height;
    uint8_t color_type, depth;
    bool interlaced;
    const uint16_t *samples; /* for each pixel its channels */
    const uint8_t *palette, *transparency;
    size_t palette_size, transparency_size; /* in bytes */
} png_picture;

size_t png_channel_count(uint8_t color_type);

/* Its rows take each filter in turn. Returns the file's path. */
const char *write_png(test_folder *folder, const char *name, const png_picture *picture);

/* The same for pixels given as 0xRRGGBBAA, top row first. */
const char *write_rgba_png(test_folder *folder, const char *name, uint32_t width, uint32_t height,
                           const uint32_t *pixels);

/* A pixel of an RGBA8 image as 0xRRGGBBAA. */
uint32_t pixel_at(const plinth_image *image, size_t level, size_t x, size_t y);

/* Skips the test if this build lacks the feature. */
void need_feature(const char *feature);

#endif
