#include "support/png.h"

#include "support/output.h"
#include "support/report.h"

#include <stdlib.h>

#if defined(APP_HAS_SPNG) || defined(APP_HAS_STB_WRITE)

typedef struct used_channels {
    bool color, alpha;
} used_channels;

static used_channels find_used_channels(const uint8_t *rgba, size_t pixel_count) {
    unsigned tint = 0;
    unsigned opacity = 255;
    for (const uint8_t *pixel = rgba; pixel < rgba + 4 * pixel_count; pixel += 4) {
        tint |= (unsigned)((pixel[0] ^ pixel[1]) | (pixel[0] ^ pixel[2]));
        opacity &= pixel[3];
    }
    return (used_channels){.color = tint != 0, .alpha = opacity != 255};
}

/* Returns the size of the packed row. */
static size_t pack_row(uint8_t *row, const uint8_t *rgba, size_t width, used_channels used) {
    uint8_t *next = row;
    for (const uint8_t *pixel = rgba; pixel < rgba + 4 * width; pixel += 4) {
        *next++ = pixel[0];
        if (used.color) {
            *next++ = pixel[1];
            *next++ = pixel[2];
        }
        if (used.alpha) {
            *next++ = pixel[3];
        }
    }
    return (size_t)(next - row);
}

#endif

#ifdef APP_HAS_SPNG

#include <spng.h>

/* Most of what zlib can save, in a fraction of its default's time. */
enum {
    COMPRESSION_LEVEL = 3
};

static uint8_t color_type(used_channels used) {
    if (used.color) {
        return used.alpha ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_TRUECOLOR;
    }
    return used.alpha ? SPNG_COLOR_TYPE_GRAYSCALE_ALPHA : SPNG_COLOR_TYPE_GRAYSCALE;
}

/* Returns a libspng error code. `row` has room for one row of RGBA. */
static int encode_rows(spng_ctx *encoder, uint8_t *row, const uint8_t *rgba, uint32_t width,
                       uint32_t height) {
    used_channels used = find_used_channels(rgba, (size_t)width * height);
    struct spng_ihdr header = {
        .width = width, .height = height, .bit_depth = 8, .color_type = color_type(used)};
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_option(encoder, SPNG_IMG_COMPRESSION_LEVEL, COMPRESSION_LEVEL);
    /* Trying all five filters on each row takes longer than compressing it. */
    spng_set_option(encoder, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);
    int error = spng_set_ihdr(encoder, &header);
    if (!error) {
        error = spng_encode_image(encoder, NULL, 0, SPNG_FMT_PNG,
                                  SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
    }
    for (size_t y = 0; y < height && !error; y++) {
        error = spng_encode_row(encoder, row, pack_row(row, rgba + 4 * y * width, width, used));
    }
    return error == SPNG_EOI ? SPNG_OK : error;
}

void *encode_png(const uint8_t *rgba, uint32_t width, uint32_t height, size_t *size) {
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    uint8_t *row = calloc(width, 4);
    int error = encoder && row ? encode_rows(encoder, row, rgba, width, height) : SPNG_EMEM;
    void *png = error ? NULL : spng_get_png_buffer(encoder, size, &error);
    if (!png) {
        report_error("plinth", "can't encode a PNG: %s", spng_strerror(error));
    }
    free(row);
    spng_ctx_free(encoder);
    return png;
}

#elif defined(APP_HAS_STB_WRITE)

#include <limits.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

void *encode_png(const uint8_t *rgba, uint32_t width, uint32_t height, size_t *size) {
    size_t pixel_count = (size_t)width * height;
    used_channels used = find_used_channels(rgba, pixel_count);
    int channels = (used.color ? 3 : 1) + used.alpha;
    /* stb counts in ints, and doubles a buffer that noise makes larger than the pixels. */
    if (pixel_count * (size_t)channels + height > INT_MAX / 3) {
        report_error("plinth", "can't encode a PNG this large without libspng");
        return NULL;
    }
    uint8_t *packed = calloc(pixel_count, (size_t)channels);
    void *png = NULL;
    int png_size = 0;
    if (packed) {
        pack_row(packed, rgba, pixel_count, used);
        png = stbi_write_png_to_mem(packed, 0, (int)width, (int)height, channels, &png_size);
    }
    if (!png) {
        report_error("plinth", "can't encode a PNG: out of memory");
    }
    free(packed);
    *size = (size_t)png_size;
    return png;
}

#else

void *encode_png(const uint8_t *rgba, uint32_t width, uint32_t height, size_t *size) {
    (void)rgba;
    (void)width;
    (void)height;
    *size = 0;
    report_error("plinth", "this build can't write PNG; install libspng and build it again");
    return NULL;
}

#endif

bool write_png(FILE *stream, const uint8_t *rgba, uint32_t width, uint32_t height) {
    size_t size = 0;
    void *png = encode_png(rgba, width, height, &size);
    if (!png) {
        return false;
    }
    fwrite(png, 1, size, stream);
    free(png);
    return true;
}

bool save_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height) {
    output_file output;
    if (!output_open(&output, path)) {
        return false;
    }
    if (!write_png(output.stream, rgba, width, height)) {
        output_discard(&output);
        return false;
    }
    return output_commit(&output);
}
