/* Radiance HDR: lines of text, a blank line, the size, and then rows of pixels that each have three
 * bytes of colour and a shared exponent. stb_image decodes a row at a time, once it is known to be
 * whole: it knows only one orientation, and loops for ever on a run that is cut short. */
#include "base/heap.h"
#include "image/codecs/canvas.h"
#include "image/codecs/codecs.h"
#include "text/number.h"
#include "text/words.h"

#include <stdio.h>

enum {
    SHORTEST_PACKED_ROW = 8,
    LONGEST_PACKED_ROW = 32767,
    MOST_PIXELS_PER_BYTE = 16 /* four runs of two bytes make 127 pixels */
};

typedef struct radiance_file {
    uint32_t row_length, row_count;
    unsigned orientation;
    pl_span rows;
} radiance_file;

/* The program's name follows, which is mostly RADIANCE or RGBE. */
static bool recognizes(pl_span bytes) {
    return pl_has_signature(bytes, 0, "#?") && pl_big_endian_at(bytes, 2, 1) - 'A' < 26;
}

/* Only LF ends a line, since the first pixel may start with any byte. NULL `start` at the end. */
static pl_span take_header_line(pl_span *text) {
    const char *start = text->start, *end = memchr(start, '\n', text->size);
    if (!end) {
        return (pl_span){0};
    }
    *text = pl_span_between(end + 1, start + text->size);
    return pl_trim(pl_span_between(start, end));
}

/* "-Y 2 +X 3" is two rows from the top down, each of three pixels from the left. */
static bool read_size(pl_span line, radiance_file *file) {
    uint32_t *counts[] = {&file->row_count, &file->row_length};
    char axes[2];
    for (size_t i = 0; i < 2; i++) {
        pl_span axis = pl_take_word(&line);
        int32_t count;
        if (!pl_span_is_among(axis, "-x +x -y +y") ||
            !pl_parse_integer(pl_take_word(&line), &count) || count < 0) {
            return false;
        }
        *counts[i] = (uint32_t)count;
        axes[i] = pl_ascii_lower(axis.start[1]);
        file->orientation |= pl_span_is(axis, "-x")   ? PL_FROM_THE_RIGHT
                             : pl_span_is(axis, "+y") ? PL_FROM_THE_BOTTOM
                                                      : 0;
    }
    file->orientation |= axes[0] == 'x' ? PL_ROWS_ARE_COLUMNS : 0;
    return axes[0] != axes[1];
}

static bool parse(pl_decoding *decoding, radiance_file *file) {
    *file = (radiance_file){.rows = decoding->bytes};
    pl_span line;
    while ((line = take_header_line(&file->rows)).size > 0) {
        if (pl_span_is(line, "FORMAT=32-bit_rle_xyze")) {
            return pl_refuse_image(
                decoding, PLINTH_ERROR_FORMAT,
                "Radiance files of XYZ colours are not supported; save it as RGB");
        }
    }
    line = take_header_line(&file->rows);
    if (!line.start) {
        return pl_refuse_as_cut_short(decoding);
    }
    return read_size(line, file) ||
           pl_refuse_image(decoding, PLINTH_ERROR_DATA, "the Radiance header states no size");
}

static bool read_header(pl_decoding *decoding) {
    radiance_file file;
    return parse(decoding, &file) && pl_describe_canvas(decoding, file.row_length, file.row_count,
                                                        file.orientation, PLINTH_PIXELS_RGBA32F);
}

/* How many bytes the first row takes, which may be more than there are; 0 if it is damaged. A
 * packed row has each of the four bytes' runs in turn: a count above 128 repeats the next byte. */
static uint64_t measure_row(pl_span rows, uint32_t length) {
    if (length < SHORTEST_PACKED_ROW || length > LONGEST_PACKED_ROW ||
        pl_big_endian_at(rows, 0, 3) >> 7 != 0x0202 << 1) {
        return 4 * (uint64_t)length;
    }
    size_t at = 4;
    for (size_t left = 4 * (size_t)length; left > 0;) {
        if (at >= rows.size) {
            return at + 1;
        }
        size_t code = (uint8_t)rows.start[at], count = code > 128 ? code - 128 : code;
        if (count == 0 || count > (left - 1) % length + 1) {
            return 0;
        }
        at += code > 128 ? 2 : 1 + count;
        left -= count;
    }
    return at;
}

static bool decode(pl_decoding *decoding) {
    radiance_file file;
    pl_canvas canvas;
    if (!parse(decoding, &file) || !pl_check_ratio(decoding, MOST_PIXELS_PER_BYTE) ||
        !pl_begin_canvas(&canvas, decoding, file.orientation, PL_NO_ALPHA)) {
        return false;
    }
    char header[80];
    snprintf(header, sizeof header, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X %lu\n",
             (unsigned long)file.row_length);
    pl_stb_file row = {
        .head = pl_span_of(header), .width = file.row_length, .height = 1, .has_floats = true};
    for (uint32_t y = 0; y < file.row_count; y++) {
        uint64_t size = measure_row(file.rows, file.row_length);
        if (size == 0) {
            return pl_refuse_image(decoding, PLINTH_ERROR_DATA, "the Radiance data is damaged");
        }
        if (size > file.rows.size) {
            return pl_refuse_as_cut_short(decoding);
        }
        row.body = (pl_span){file.rows.start, (size_t)size};
        file.rows = (pl_span){file.rows.start + size, file.rows.size - (size_t)size};
        uint8_t *pixels = pl_load_with_stb(decoding, &row);
        if (!pixels) {
            return false;
        }
        for (pl_role role = PL_ROLE_RED; role <= PL_ROLE_BLUE; role++) {
            pl_put_samples(&canvas, 0, y,
                           &(pl_samples){role, PL_SAMPLE_FLOAT, pixels + role * sizeof(float),
                                         4 * sizeof(float), .count = file.row_length});
        }
        pl_heap_free(pixels);
    }
    return pl_finish_canvas(&canvas, PL_NO_ALPHA);
}

const pl_codec pl_radiance_codec = {"hdr", recognizes, read_header, decode, NULL};
