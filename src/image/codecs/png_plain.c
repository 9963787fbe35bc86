/* libdeflate is much faster than zlib, but only inflates a whole stream at once. The stream goes
 * into the end of the image's own memory, and is unfiltered from there toward the start. */
#include "image/codecs/png_plain.h"

#ifdef PL_HAS_DEFLATE

#include "base/inflate.h"
#include "base/memory.h"
#include "image/codecs/png_rows.h"

enum {
    DEPTH_AT = 24,
    COLOR_TYPE_AT = 25,
    INTERLACE_AT = 28,
    HEADER_END = 33,
    CHUNK_OVERHEAD = 12 /* size, type and checksum */
};

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* Zero if the image is not plain. */
static size_t count_channels(const uint8_t *file) {
    static const uint8_t by_color_type[] = {1, 0, 3, 0, 2, 0, 4};
    bool is_plain = file[DEPTH_AT] == 8 && file[INTERLACE_AT] == 0 &&
                    file[COLOR_TYPE_AT] < sizeof by_color_type;
    return is_plain ? by_color_type[file[COLOR_TYPE_AT]] : 0;
}

/* Returns the stream's size, or zero. It has a checksum of its own, so the chunks' are not read. */
static size_t join_stream(pl_span file, uint8_t *stream) {
    size_t stream_size = 0;
    for (size_t at = HEADER_END; file.size - at >= CHUNK_OVERHEAD;) {
        const uint8_t *chunk = (const uint8_t *)file.start + at;
        size_t size = big_endian(chunk);
        if (size > file.size - at - CHUNK_OVERHEAD || memcmp(chunk + 4, "tRNS", 4) == 0) {
            return 0;
        }
        if (memcmp(chunk + 4, "IDAT", 4) == 0) {
            memcpy(stream + stream_size, chunk + 8, size);
            stream_size += size;
        } else if (stream_size > 0) {
            break;
        }
        at += size + CHUNK_OVERHEAD;
    }
    return stream_size;
}

static bool inflate_rows(pl_decoding *decoding, uint8_t *rows, size_t size) {
    uint8_t *stream = pl_allocate(decoding->load, decoding->bytes.size, 1);
    size_t stream_size = stream ? join_stream(decoding->bytes, stream) : 0;
    bool is_whole =
        stream_size > 0 && pl_inflate(decoding->load, PL_DEFLATE_ZLIB,
                                      (pl_span){(char *)stream, stream_size}, rows, size);
    pl_release(decoding->load, stream);
    return is_whole;
}

static bool unfilter_rows(pl_decoding *decoding, const uint8_t *rows, size_t channels) {
    const plinth_image_level *level = decoding->image->levels[0];
    uint32_t *zeros = pl_allocate_zeroed(decoding->load, level->width, sizeof *zeros);
    pl_png_row row = {.channels = channels, .width = level->width, .above = zeros};
    uint32_t y = 0;
    for (; zeros && y < level->height && rows[0] <= PL_PNG_PAETH; y++) {
        row.filter = (pl_png_filter)rows[0];
        row.filtered = rows + 1;
        row.pixels = (uint32_t *)level->pixels + y * row.width;
        pl_unfilter_png_row(decoding->load->cpu, &row);
        row.above = row.pixels;
        rows += 1 + row.width * channels;
    }
    pl_release(decoding->load, zeros);
    return y == level->height;
}

bool pl_try_plain_png(pl_decoding *decoding) {
    const uint8_t *file = (const uint8_t *)decoding->bytes.start;
    size_t channels = decoding->bytes.size >= HEADER_END ? count_channels(file) : 0;
    if (channels == 0) {
        return false;
    }
    plinth_image_level *level = (plinth_image_level *)decoding->image->levels[0];
    size_t size = (1 + level->width * channels) * level->height;
    /* With its filter byte, a row of RGBA is longer than its pixels. */
    if (size > level->face_size) {
        pl_release(decoding->load, (void *)level->pixels);
        level->pixels = pl_allocate(decoding->load, size, 1);
        if (!level->pixels) {
            return false;
        }
    }
    uint8_t *rows = pl_level_pixels(decoding, 0) + PL_MAX(size, level->face_size) - size;
    if (!inflate_rows(decoding, rows, size) || !unfilter_rows(decoding, rows, channels)) {
        return false;
    }
    decoding->is_opaque = channels % 2 == 1;
    return true;
}

#else

bool pl_try_plain_png(pl_decoding *decoding) {
    (void)decoding;
    return false;
}

#endif
