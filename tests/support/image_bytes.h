/* Builds an image file's bytes piece by piece, and checks what plinth makes of them. */
#ifndef TESTS_SUPPORT_IMAGE_BYTES_H
#define TESTS_SUPPORT_IMAGE_BYTES_H

#include "support/pictures.h"

typedef struct image_bytes {
    size_t size;
    uint8_t at[1 << 17];
} image_bytes;

void add_bytes(image_bytes *file, const void *bytes, size_t size);
void add_big_endian(image_bytes *file, uint64_t value, size_t size);
void add_little_endian(image_bytes *file, uint64_t value, size_t size);

/* A string literal, which may hold NULs, less the one that ends it. */
#define ADD_LITERAL(file, text) add_bytes(file, text, sizeof(text) - 1)

/* They must load, as a sound image. `options` may be NULL. */
const plinth_image *load_image_bytes(const image_bytes *file, const plinth_options *options);

/* They must not, and the cause must hold `words`. */
void assert_image_refused(const image_bytes *file, const plinth_options *options,
                          plinth_status status, const char *words);

/* One channel of a pixel of halves or floats, in the first level. */
float float_pixel_at(const plinth_image *image, size_t x, size_t y, size_t channel);

#endif
