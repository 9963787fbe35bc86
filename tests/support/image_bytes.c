/* Appends to an image file's bytes, and loads them. */
#include "support/image_bytes.h"

#include "base/math/half.h"
#include "support/records.h"

void add_bytes(image_bytes *file, const void *bytes, size_t size) {
    assert_true(size <= sizeof file->at - file->size);
    memcpy(file->at + file->size, bytes, size);
    file->size += size;
}

void add_big_endian(image_bytes *file, uint64_t value, size_t size) {
    while (size-- > 0) {
        add_little_endian(file, value >> 8 * size, 1);
    }
}

void add_little_endian(image_bytes *file, uint64_t value, size_t size) {
    add_bytes(file, &value, size);
}

const plinth_image *load_image_bytes(const image_bytes *file, const plinth_options *options) {
    plinth_error error;
    const plinth_image *image = plinth_load_image_memory(file->at, file->size, options, &error);
    if (!image) {
        fail_msg("%s", error.message);
    }
    assert_sound_image(image);
    return image;
}

void assert_image_refused(const image_bytes *file, const plinth_options *options,
                          plinth_status status, const char *words) {
    plinth_error error;
    assert_null(plinth_load_image_memory(file->at, file->size, options, &error));
    if (error.status != status || !strstr(error.cause, words)) {
        fail_msg("status %d: %s", (int)error.status, error.cause);
    }
}

float float_pixel_at(const plinth_image *image, size_t x, size_t y, size_t channel) {
    size_t at = 4 * (y * image->width + x) + channel;
    const void *pixels = image->levels[0]->pixels;
    assert_in_range(image->format, PLINTH_PIXELS_RGBA16F, PLINTH_PIXELS_RGBA32F);
    return image->format == PLINTH_PIXELS_RGBA16F
               ? pl_float_from_half(((const uint16_t *)pixels)[at])
               : ((const float *)pixels)[at];
}
