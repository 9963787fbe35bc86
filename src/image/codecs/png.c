#include "image/codecs/codecs.h"

static bool recognizes(pl_span bytes) {
    return pl_has_signature(bytes, 0, "\x89PNG\r\n\x1A\n");
}

#ifdef PL_HAS_SPNG

#include "base/heap.h"
#include "image/codecs/png_plain.h"

#include <spng.h>

/* Deflate shrinks by 1,032 times at most, and a byte holds up to eight pixels. */
#define MOST_PIXELS_PER_BYTE ((uint64_t)1032 * 8)
#define LARGEST_EXTRAS ((size_t)256 << 20)

static bool succeeded(pl_decoding *decoding, int error) {
    if (error == SPNG_IO_EOF) {
        return pl_refuse_as_cut_short(decoding);
    }
    return error == SPNG_OK ||
           pl_refuse_image(decoding, PLINTH_ERROR_DATA, "the PNG data is damaged (%s)",
                           spng_strerror(error));
}

static bool with_reader(pl_decoding *decoding, bool (*step)(pl_decoding *, spng_ctx *)) {
    struct spng_alloc heap = {pl_heap_malloc, pl_heap_realloc, pl_heap_calloc, pl_heap_free};
    pl_use_heap_of(decoding->load);
    spng_ctx *reader = spng_ctx_new2(&heap, 0);
    if (!reader) {
        return false;
    }
    spng_set_chunk_limits(reader, LARGEST_EXTRAS, LARGEST_EXTRAS);
    spng_set_png_buffer(reader, decoding->bytes.start, decoding->bytes.size);
    bool done = step(decoding, reader);
    spng_ctx_free(reader);
    return done;
}

static bool read_size(pl_decoding *decoding, spng_ctx *reader) {
    struct spng_ihdr header;
    return succeeded(decoding, spng_get_ihdr(reader, &header)) &&
           pl_describe_picture(decoding, header.width, header.height);
}

static bool read_pixels(pl_decoding *decoding, spng_ctx *reader) {
    return succeeded(decoding, spng_decode_image(reader, pl_level_pixels(decoding, 0),
                                                 decoding->image->levels[0]->face_size,
                                                 SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
}

static bool read_header(pl_decoding *decoding) {
    return with_reader(decoding, read_size);
}

static bool decode(pl_decoding *decoding) {
    if (!pl_check_ratio(decoding, MOST_PIXELS_PER_BYTE) || !pl_allocate_levels(decoding)) {
        return false;
    }
    return pl_try_plain_png(decoding) ||
           (!pl_failed(decoding->load) && with_reader(decoding, read_pixels));
}

const pl_codec pl_png_codec = {"png", recognizes, read_header, decode, NULL};

#elif defined(PL_HOST_DECODES)

const pl_codec pl_png_codec = {"png", recognizes, pl_read_png_size, NULL, NULL};

#else

const pl_codec pl_png_codec = {"png", recognizes, pl_read_header_with_stb, pl_decode_with_stb,
                               NULL};

#endif
