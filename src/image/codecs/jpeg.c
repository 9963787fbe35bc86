/* JPEG, through libjpeg-turbo or else stb_image. A damaged file keeps the pixels that decode. */
#include "base/memory.h"
#include "image/codecs/codecs.h"
#include "image/codecs/jpeg_segments.h"

/* Every 8x8 block takes at least a bit, except in the rare files with arithmetic coding. */
#define MOST_PIXELS_PER_BYTE ((uint64_t)64 * 8 * 1024)

#define END_MARKER "\xFF\xD9"

static bool recognizes(pl_span bytes) {
    return pl_has_signature(bytes, 0, "\xFF\xD8\xFF");
}

#ifndef PL_HOST_DECODES
static bool ends_with_marker(pl_span bytes) {
    return pl_has_signature(bytes, bytes.size - 2, END_MARKER);
}
#endif

#ifdef PL_HAS_TURBOJPEG

#include "base/diagnostics.h"

#include <stdlib.h>
#include <turbojpeg.h>

#define MOST_STRAY_BYTES 8

typedef struct reader {
    pl_decoding *decoding;
    tjhandle handle;
    pl_span bytes;
    int width, height, subsampling, color_space;
    bool has_warned;
} reader;

static bool says_cut_short(const char *text) {
    return strstr(text, "Premature end") || strstr(text, "premature end");
}

/* Refuses the image for what libjpeg last said. */
static bool refuse(const reader *jpeg) {
    const char *text = tjGetErrorStr2(jpeg->handle);
    return says_cut_short(text) ? pl_refuse_as_cut_short(jpeg->decoding)
                                : pl_refuse_image(jpeg->decoding,
                                                  strstr(text, "Unsupported") ? PLINTH_ERROR_FORMAT
                                                                              : PLINTH_ERROR_DATA,
                                                  "the JPEG data can't be decoded (%s)", text);
}

static bool read_size(reader *jpeg) {
    jpeg->has_warned = tjDecompressHeader3(jpeg->handle, (const uint8_t *)jpeg->bytes.start,
                                           (unsigned long)jpeg->bytes.size, &jpeg->width,
                                           &jpeg->height, &jpeg->subsampling, &jpeg->color_space);
    jpeg->decoding->is_suspect = jpeg->has_warned;
    /* It also fails on unusual subsampling, which it can decode but has no name for. */
    if (jpeg->width > 0 && jpeg->height > 0) {
        return pl_describe_picture(jpeg->decoding, (uint32_t)jpeg->width, (uint32_t)jpeg->height);
    }
    return jpeg->has_warned ? refuse(jpeg) : pl_refuse_as_cut_short(jpeg->decoding);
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

static int decompress(const reader *jpeg, uint8_t *pixels, bool has_inks) {
    return tjDecompress2(jpeg->handle, (const uint8_t *)jpeg->bytes.start,
                         (unsigned long)jpeg->bytes.size, pixels, jpeg->width, 0, jpeg->height,
                         has_inks ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS);
}

/* An error leaves the rows that it didn't reach as they were, so this decodes again over grey. It
 * returns whether there is anything else to see. */
static bool decompress_over_grey(const reader *jpeg, uint8_t *pixels, size_t size, bool has_inks) {
    const uint8_t grey[4] = {128, 128, 128, 255};
    for (size_t at = 0; at < size; at += sizeof grey) {
        memcpy(pixels + at, grey, sizeof grey);
    }
    decompress(jpeg, pixels, has_inks);
    size_t at = 0;
    while (at < size && memcmp(pixels + at, grey, sizeof grey) == 0) {
        at += sizeof grey;
    }
    return at < size;
}

static bool is_padded_with_zeros(pl_span bytes) {
    while (bytes.size >= 2 && ends_with_marker(bytes)) {
        bytes.size -= 2;
    }
    return bytes.size >= 4 && memcmp(bytes.start + bytes.size - 4, "\0\0\0", 4) == 0;
}

/* libjpeg carries on after a warning. Cameras and editors cause harmless ones, and only the text
 * tells them from those that mean lost pixels. Bytes that are left after a scan are padding if they
 * are few or zeros. Otherwise the decoder lost its step, and ran out of blocks too soon. */
static bool is_harmless(const reader *jpeg) {
    static const char corrupt[] = "Corrupt JPEG data: ";
    const char *text = tjGetErrorStr2(jpeg->handle);
    const char *fault = strstr(text, corrupt);
    if (tjGetErrorCode(jpeg->handle) != TJERR_WARNING || says_cut_short(text)) {
        return false;
    }
    return !fault || (strstr(fault, "extraneous bytes") &&
                      (strtoul(fault + sizeof corrupt - 1, NULL, 10) <= MOST_STRAY_BYTES ||
                       is_padded_with_zeros(jpeg->bytes)));
}

static bool read_pixels(reader *jpeg, pl_tidy_jpeg outline) {
    pl_decoding *decoding = jpeg->decoding;
    bool has_inks = jpeg->color_space == TJCS_CMYK || jpeg->color_space == TJCS_YCCK;
    uint8_t *pixels = pl_level_pixels(decoding, 0);
    size_t size = decoding->image->levels[0]->face_size;
    /* The last pixel is written last, so it shows whether an error followed a harmless warning. */
    const uint8_t unwritten[4] = {0x12, 0xED, 0x34, 0xCB};
    memcpy(pixels + size - sizeof unwritten, unwritten, sizeof unwritten);
    bool has_fault = decompress(jpeg, pixels, has_inks) != 0;
    bool is_finished = memcmp(pixels + size - sizeof unwritten, unwritten, sizeof unwritten) != 0;
    if (has_fault && !is_finished && !decompress_over_grey(jpeg, pixels, size, has_inks)) {
        return refuse(jpeg);
    }
    if (has_inks) {
        convert_inks(pixels, size);
    }
    decoding->is_opaque = true;
    if (outline.lacks_scans || (has_fault && !outline.had_end)) {
        return pl_keep_damaged(decoding, "the file is cut short");
    }
    return !has_fault || (is_finished && is_harmless(jpeg)) ||
           pl_keep_damaged(decoding, "the JPEG data is damaged");
}

/* libjpeg reports only its first warning, so a harmless one would hide lost pixels. It also gives
 * the same one for those as for a lost end marker. A tidy copy leaves only the true faults. */
static bool read_picture(reader *jpeg) {
    if (!read_size(jpeg) || !pl_allocate_levels(jpeg->decoding)) {
        return false;
    }
    if (!jpeg->has_warned && ends_with_marker(jpeg->bytes)) {
        return read_pixels(jpeg, (pl_tidy_jpeg){.had_end = true});
    }
    pl_tidy_jpeg tidy = pl_make_tidy_jpeg(jpeg->decoding->load, jpeg->bytes);
    jpeg->bytes = tidy.bytes;
    bool done = tidy.bytes.start && read_pixels(jpeg, tidy);
    pl_release(jpeg->decoding->load, (void *)tidy.bytes.start);
    return done;
}

static bool with_reader(pl_decoding *decoding, bool (*step)(reader *)) {
    reader jpeg = {.decoding = decoding, .handle = tjInitDecompress(), .bytes = decoding->bytes};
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
    return pl_check_ratio(decoding, MOST_PIXELS_PER_BYTE) && with_reader(decoding, read_picture);
}

const pl_codec pl_jpeg_codec = {"jpeg", recognizes, read_header, decode, END_MARKER};

#elif defined(PL_HOST_DECODES)

const pl_codec pl_jpeg_codec = {"jpeg", recognizes, pl_read_jpeg_size, NULL, END_MARKER};

#else

/* stb_image needs an end marker, and doesn't say whether it came too soon. */
static bool decode(pl_decoding *decoding) {
    pl_span file = decoding->bytes;
    if (ends_with_marker(file)) {
        return pl_decode_with_stb(decoding);
    }
    pl_tidy_jpeg tidy = pl_make_tidy_jpeg(decoding->load, file);
    decoding->bytes = tidy.bytes;
    bool done = tidy.bytes.start && pl_check_ratio(decoding, MOST_PIXELS_PER_BYTE) &&
                pl_decode_with_stb(decoding);
    decoding->bytes = file;
    pl_release(decoding->load, (void *)tidy.bytes.start);
    return done && (tidy.had_end || pl_keep_damaged(decoding, "the file is cut short"));
}

const pl_codec pl_jpeg_codec = {"jpeg", recognizes, pl_read_header_with_stb, decode, END_MARKER};

#endif
