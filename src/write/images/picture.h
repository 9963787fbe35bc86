/* Pixels on their way to an encoder. */
#ifndef PL_WRITE_IMAGES_PICTURE_H
#define PL_WRITE_IMAGES_PICTURE_H

#include <plinth/plinth.h>

typedef struct pl_picture {
    uint8_t *rgba; /* top row first; NULL if the write failed */
    uint32_t width, height;
} pl_picture;

/* The channels that say something: colour unless all is grey, and alpha unless all is opaque. */
typedef struct pl_used_channels {
    bool color, alpha;
} pl_used_channels;

static inline pl_used_channels pl_find_used_channels(const uint8_t *rgba, size_t pixel_count) {
    unsigned tint = 0;
    unsigned opacity = 255;
    for (const uint8_t *pixel = rgba; pixel < rgba + 4 * pixel_count; pixel += 4) {
        tint |= (unsigned)((pixel[0] ^ pixel[1]) | (pixel[0] ^ pixel[2]));
        opacity &= pixel[3];
    }
    return (pl_used_channels){.color = tint != 0, .alpha = opacity != 255};
}

/* The row or column that a sampler reads for one that may lie outside the image. */
static inline size_t pl_wrap_texel(int64_t texel, int64_t size, plinth_wrap wrap) {
    if (texel >= 0 && texel < size) {
        return (size_t)texel;
    }
    if (wrap == PLINTH_WRAP_CLAMP || size <= 1) {
        return texel < 0 ? 0 : (size_t)size - 1;
    }
    int64_t period = wrap == PLINTH_WRAP_MIRROR ? 2 * size : size;
    int64_t place = (texel % period + period) % period;
    return (size_t)(place < size ? place : period - 1 - place);
}

#endif
