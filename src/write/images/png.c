/* Hands packed rows to libspng, or to stb_image_write in a build without it. */
#include "write/images/png.h"

#include "base/diagnostics.h"
#include "base/heap.h"
#include "base/memory.h"

/* Returns the size of the packed row. */
static size_t pack_row(uint8_t *row, const uint8_t *rgba, size_t width, pl_used_channels used) {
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

#ifdef PL_HAS_SPNG

#include <spng.h>

/* Most of what zlib can save, in a fraction of its default's time. */
enum {
    COMPRESSION_LEVEL = 3
};

static uint8_t color_type(pl_used_channels used) {
    if (used.color) {
        return used.alpha ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_TRUECOLOR;
    }
    return used.alpha ? SPNG_COLOR_TYPE_GRAYSCALE_ALPHA : SPNG_COLOR_TYPE_GRAYSCALE;
}

/* Returns a libspng error code. `row` has room for one row of RGBA. */
static int encode_rows(spng_ctx *encoder, uint8_t *row, const uint8_t *rgba, uint32_t width,
                       uint32_t height, pl_used_channels used) {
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

bool pl_encode_png_channels(pl_load *load, const uint8_t *rgba, uint32_t width, uint32_t height,
                            pl_used_channels used, pl_span *png) {
    struct spng_alloc heap = {pl_heap_malloc, pl_heap_realloc, pl_heap_calloc, pl_heap_free};
    pl_use_heap_of(load);
    spng_ctx *encoder = spng_ctx_new2(&heap, SPNG_CTX_ENCODER);
    uint8_t *row = pl_allocate_zeroed(load, width, 4);
    int error = encoder && row ? encode_rows(encoder, row, rgba, width, height, used) : SPNG_EMEM;
    png->start = error ? NULL : spng_get_png_buffer(encoder, &png->size, &error);
    pl_release(load, row);
    spng_ctx_free(encoder);
    return png->start || pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load),
                                 "can't encode a PNG: %s", spng_strerror(error));
}

#else

#include "write/images/stb_write.h"

#include <limits.h>

bool pl_encode_png_channels(pl_load *load, const uint8_t *rgba, uint32_t width, uint32_t height,
                            pl_used_channels used, pl_span *png) {
    size_t pixel_count = (size_t)width * height;
    int channels = (used.color ? 3 : 1) + used.alpha;
    /* stb counts in ints, and doubles a buffer that noise makes larger than the pixels. */
    if (pixel_count * (size_t)channels + height > INT_MAX / 3) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                       "can't encode a PNG this large without libspng");
    }
    uint8_t *packed = pl_allocate(load, pixel_count, (size_t)channels);
    if (!packed) {
        return false;
    }
    pack_row(packed, rgba, pixel_count, used);
    /* stb doesn't survive an allocation that fails, so it keeps malloc, outside the limits. */
    int size = 0;
    void *encoded = stbi_write_png_to_mem(packed, 0, (int)width, (int)height, channels, &size);
    char *copy = encoded ? pl_allocate(load, (size_t)size, 1) : NULL;
    *png = (pl_span){copy ? memcpy(copy, encoded, (size_t)size) : NULL, copy ? (size_t)size : 0};
    free(encoded);
    pl_release(load, packed);
    return copy || pl_fail(load, PLINTH_ERROR_OUT_OF_MEMORY, pl_whole_model(load),
                           "can't encode a PNG: out of memory");
}

#endif

bool pl_encode_png(pl_load *load, const uint8_t *rgba, uint32_t width, uint32_t height,
                   pl_span *png) {
    pl_used_channels used = pl_find_used_channels(rgba, (size_t)width * height);
    return pl_encode_png_channels(load, rgba, width, height, used, png);
}
