/* Runs the writer's PNG encoder for the program's pictures. */
#include "support/png.h"

#include "base/inflate.h"
#include "base/memory.h"
#include "support/output.h"
#include "support/report.h"
#include "write/images/png.h"

/* Places in a PNG file, whose first chunk is its header. */
enum {
    SIGNATURE_SIZE = 8,
    HEADER_TYPE = 12,
    HEADER_CRC = 29,
    HEADER_END = 33
};

static void begin_encoding(pl_load *load) {
    pl_load_begin(load, &(plinth_options){.memory_limit = PLINTH_NO_LIMIT}, "plinth");
}

static bool end_encoding(pl_load *load) {
    bool has_failed = pl_failed(load);
    if (has_failed) {
        report_load_error(&load->error);
    }
    pl_load_end(load);
    return !has_failed;
}

bool write_png(FILE *stream, const uint8_t *rgba, uint32_t width, uint32_t height) {
    pl_load load;
    pl_span png;
    begin_encoding(&load);
    if (pl_encode_png(&load, rgba, width, height, &png)) {
        fwrite(png.start, 1, png.size, stream);
    }
    return end_encoding(&load);
}

static void write_big_endian(FILE *stream, uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) {
        fputc((int)(value >> shift & 255), stream);
    }
}

/* `chunk` is the four letters of its type, and then its data. */
static void write_chunk(FILE *stream, const char *chunk, size_t size) {
    write_big_endian(stream, (uint32_t)size - 4);
    fwrite(chunk, 1, size, stream);
    write_big_endian(stream, pl_crc32(chunk, size));
}

/* stb_image_write has no 16 bits. But a grey of two bytes is filtered and compressed just as a grey
 * and an alpha of one byte each are, so only the header has to change. */
bool write_deep_png(FILE *stream, const uint16_t *greys, uint32_t width, uint32_t height,
                    png_text note) {
    pl_load load;
    pl_span png;
    begin_encoding(&load);
    uint8_t *rgba = pl_allocate_zeroed(&load, (size_t)width * height, 4);
    for (size_t i = 0; rgba && i < (size_t)width * height; i++) {
        rgba[4 * i] = (uint8_t)(greys[i] >> 8);
        rgba[4 * i + 3] = (uint8_t)greys[i];
    }
    if (rgba && pl_encode_png_channels(&load, rgba, width, height,
                                       (pl_used_channels){.alpha = true}, &png)) {
        char chunk[192];
        fwrite(png.start, 1, SIGNATURE_SIZE, stream);
        memcpy(chunk, png.start + HEADER_TYPE, HEADER_CRC - HEADER_TYPE);
        chunk[12] = 16; /* after the type, width and height: the bits, and the colour type */
        chunk[13] = 0;
        write_chunk(stream, chunk, HEADER_CRC - HEADER_TYPE);
        int size = snprintf(chunk, sizeof chunk, "tEXt%.80s%c%.80s", note.keyword, 0, note.text);
        write_chunk(stream, chunk, (size_t)size);
        fwrite(png.start + HEADER_END, 1, png.size - HEADER_END, stream);
    }
    return end_encoding(&load);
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
