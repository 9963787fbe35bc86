/* The codecs of the file types that hold one plain picture. */
#ifndef PL_IMAGE_CODECS_CODECS_H
#define PL_IMAGE_CODECS_CODECS_H

#include "image/codec.h"

extern const pl_codec pl_png_codec, pl_jpeg_codec, pl_webp_codec, pl_bmp_codec, pl_tga_codec,
    pl_gif_codec, pl_psd_codec, pl_radiance_codec, pl_tiff_codec, pl_exr_codec;

/* The steps of the codecs that use stb_image. */
bool pl_read_header_with_stb(pl_decoding *decoding);
bool pl_decode_with_stb(pl_decoding *decoding);

/* A file for stb_image that is made of a new header and some of a real file's bytes. That lets a
 * codec show it only what it reads well. */
typedef struct pl_stb_file {
    pl_span head, body;
    uint32_t width, height; /* that the header states */
    bool has_floats;
} pl_stb_file;

/* Its RGBA pixels, for pl_heap_free. NULL if the image is refused. */
void *pl_load_with_stb(pl_decoding *decoding, const pl_stb_file *file);

/* The same, into the image's level, which this allocates. */
bool pl_decode_file_with_stb(pl_decoding *decoding, const pl_stb_file *file);

/* All that is read of these types where the host decodes them, as a browser does. */
bool pl_read_png_size(pl_decoding *decoding);
bool pl_read_jpeg_size(pl_decoding *decoding);
bool pl_read_webp_size(pl_decoding *decoding);
bool pl_check_jpeg_end(pl_decoding *decoding); /* without one, it counts as damaged */

static inline bool pl_has_signature(pl_span bytes, size_t offset, const char *signature) {
    size_t size = strlen(signature);
    return bytes.size >= offset + size && memcmp(bytes.start + offset, signature, size) == 0;
}

/* A number of up to eight bytes, of which any that lie past the end count as zeros. */
static inline uint64_t pl_big_endian_at(pl_span bytes, uint64_t offset, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | (offset + i < bytes.size ? (uint8_t)bytes.start[offset + i] : 0);
    }
    return value;
}

static inline uint64_t pl_little_endian_at(pl_span bytes, uint64_t offset, size_t size) {
    uint64_t value = 0;
    while (size-- > 0) {
        value = value << 8 | pl_big_endian_at(bytes, offset + size, 1);
    }
    return value;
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
