/* The codecs of the file types that hold one plain picture, which always becomes RGBA8. */
#ifndef PL_IMAGE_CODECS_CODECS_H
#define PL_IMAGE_CODECS_CODECS_H

#include "image/codec.h"

extern const pl_codec pl_png_codec, pl_jpeg_codec, pl_webp_codec, pl_bmp_codec, pl_tga_codec;

/* The steps of the codecs that use stb_image. */
bool pl_read_header_with_stb(pl_decoding *decoding);
bool pl_decode_with_stb(pl_decoding *decoding);

/* All that is read of these types where the host decodes them, as a browser does. */
bool pl_read_png_size(pl_decoding *decoding);
bool pl_read_jpeg_size(pl_decoding *decoding);
bool pl_read_webp_size(pl_decoding *decoding);
bool pl_check_jpeg_end(pl_decoding *decoding); /* without one, it counts as damaged */

static inline bool pl_has_signature(pl_span bytes, size_t offset, const char *signature) {
    size_t size = strlen(signature);
    return bytes.size >= offset + size && memcmp(bytes.start + offset, signature, size) == 0;
}

/* What `read_header` does once it knows the size. Returns true. */
static inline bool pl_describe_picture(pl_decoding *decoding, uint32_t width, uint32_t height) {
    plinth_image *image = decoding->image;
    image->width = width;
    image->height = height;
    image->layer_count = image->face_count = 1;
    image->level_count = 1;
    pl_set_pixel_format(image, PLINTH_PIXELS_RGBA8);
    return true;
}

static inline bool pl_refuse_as_cut_short(pl_decoding *decoding) {
    return pl_refuse_image(decoding, PLINTH_ERROR_DATA, "the file is cut short");
}

static inline bool pl_refuse_for_lack_of(pl_decoding *decoding, const char *library) {
    return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT,
                           "plinth was built without %s, which %s images need", library,
                           decoding->image->encoding);
}

/* Refuses, before anything is allocated, a file too small to hold its pixels at the best ratio. */
static inline bool pl_check_ratio(pl_decoding *decoding, uint64_t most_pixels_per_byte) {
    uint64_t pixels = (uint64_t)decoding->image->width * decoding->image->height;
    return pixels / most_pixels_per_byte <= decoding->bytes.size ||
           pl_refuse_as_cut_short(decoding);
}

#endif
