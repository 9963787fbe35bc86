#include "image/codecs/codecs.h"

static bool recognizes(pl_span bytes) {
    return pl_has_signature(bytes, 0, "\xFF\xD8\xFF");
}

#ifdef PL_HAS_TURBOJPEG

#include "base/diagnostics.h"
#include "base/memory.h"

#include <turbojpeg.h>

/* Every 8x8 block takes at least a bit, except in the rare files with arithmetic coding. */
#define MOST_PIXELS_PER_BYTE ((uint64_t)64 * 8 * 1024)

typedef struct reader {
    pl_decoding *decoding;
    tjhandle handle;
    const unsigned char *bytes;
    unsigned long size;
    int width, height, subsampling, color_space;
} reader;

/* libjpeg carries on after a warning. Cameras and editors cause harmless ones, such as for padding
 * between segments, and only the text tells them from those that mean lost pixels. */
static bool succeeded(const reader *jpeg, int result) {
    if (result == 0) {
        return true;
    }
    bool is_warning = tjGetErrorCode(jpeg->handle) == TJERR_WARNING;
    const char *text = tjGetErrorStr2(jpeg->handle);
    if (strstr(text, "Premature end") || strstr(text, "premature end")) {
        return pl_refuse_as_cut_short(jpeg->decoding);
    }
    if (is_warning && (!strstr(text, "Corrupt") || strstr(text, "extraneous bytes"))) {
        return true;
    }
    bool is_unsupported = strstr(text, "Unsupported") != NULL;
    return pl_refuse_image(jpeg->decoding, is_unsupported ? PLINTH_ERROR_FORMAT : PLINTH_ERROR_DATA,
                           "the JPEG data can't be decoded (%s)", text);
}

static bool read_size(reader *jpeg) {
    int result = tjDecompressHeader3(jpeg->handle, jpeg->bytes, jpeg->size, &jpeg->width,
                                     &jpeg->height, &jpeg->subsampling, &jpeg->color_space);
    /* It also fails on unusual subsampling, which it can decode but has no name for. */
    if (jpeg->width > 0 && jpeg->height > 0) {
        return pl_describe_picture(jpeg->decoding, (uint32_t)jpeg->width, (uint32_t)jpeg->height);
    }
    return succeeded(jpeg, result) && pl_refuse_as_cut_short(jpeg->decoding);
}

/* Inks are stored inverted, as Photoshop began to, so each value is the light that is left. */
static void convert_inks(uint8_t *pixels, size_t size) {
    for (uint8_t *pixel = pixels; pixel < pixels + size; pixel += 4) {
        for (size_t i = 0; i < 3; i++) {
            pixel[i] = (uint8_t)((pixel[i] * pixel[3] + 127) / 255);
        }
        pixel[3] = 255;
    }
}

static bool read_pixels(reader *jpeg) {
    pl_decoding *decoding = jpeg->decoding;
    if (!read_size(jpeg) || !pl_allocate_levels(decoding)) {
        return false;
    }
    bool has_inks = jpeg->color_space == TJCS_CMYK || jpeg->color_space == TJCS_YCCK;
    uint8_t *pixels = pl_level_pixels(decoding, 0);
    /* The last pixel is written last, so it shows whether an error followed a harmless warning. */
    uint8_t *last_alpha = pixels + decoding->image->levels[0]->face_size - 1;
    *last_alpha = 0;
    if (!succeeded(jpeg, tjDecompress2(jpeg->handle, jpeg->bytes, jpeg->size, pixels, jpeg->width,
                                       0, jpeg->height, has_inks ? TJPF_CMYK : TJPF_RGBA,
                                       TJFLAG_LIMITSCANS))) {
        return false;
    }
    if (has_inks) {
        convert_inks(pixels, decoding->image->levels[0]->face_size);
    }
    decoding->is_opaque = true;
    return *last_alpha == 255 ||
           pl_refuse_image(decoding, PLINTH_ERROR_DATA, "the JPEG data is damaged");
}

/* libjpeg gives the same warning for a lost end marker as for lost pixels. Once the marker is back,
 * it warns only of the latter. */
static bool read_pixels_to_an_end(reader *jpeg) {
    static const unsigned char end_marker[] = {0xFF, 0xD9};
    if (memcmp(jpeg->bytes + jpeg->size - sizeof end_marker, end_marker, sizeof end_marker) == 0) {
        return read_pixels(jpeg);
    }
    unsigned char *ended = pl_allocate(jpeg->decoding->load, jpeg->size + sizeof end_marker, 1);
    if (!ended) {
        return false;
    }
    memcpy(ended, jpeg->bytes, jpeg->size);
    memcpy(ended + jpeg->size, end_marker, sizeof end_marker);
    jpeg->bytes = ended;
    jpeg->size += sizeof end_marker;
    bool done = read_pixels(jpeg);
    pl_release(jpeg->decoding->load, ended);
    return done;
}

static bool with_reader(pl_decoding *decoding, bool (*step)(reader *)) {
    reader jpeg = {.decoding = decoding,
                   .handle = tjInitDecompress(),
                   .bytes = (const unsigned char *)decoding->bytes.start,
                   .size = (unsigned long)decoding->bytes.size};
    if (!jpeg.handle) {
        return pl_fail(decoding->load, PLINTH_ERROR_OUT_OF_MEMORY, pl_whole_model(decoding->load),
                       "out of memory for a JPEG decoder");
    }
    bool done = step(&jpeg);
    tjDestroy(jpeg.handle);
    return done;
}

static bool read_header(pl_decoding *decoding) {
    return with_reader(decoding, read_size);
}

static bool decode(pl_decoding *decoding) {
    return pl_check_ratio(decoding, MOST_PIXELS_PER_BYTE) &&
           with_reader(decoding, read_pixels_to_an_end);
}

const pl_codec pl_jpeg_codec = {"jpeg", recognizes, read_header, decode};

#elif defined(PL_HOST_DECODES)

const pl_codec pl_jpeg_codec = {"jpeg", recognizes, pl_read_jpeg_size, NULL};

#else

const pl_codec pl_jpeg_codec = {"jpeg", recognizes, pl_read_header_with_stb, pl_decode_with_stb};

#endif
