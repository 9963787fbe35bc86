#include "image/codecs/bmp_runs.h"
#include "image/codecs/codecs.h"

#include <stdlib.h>

enum {
    PIXELS_OFFSET_AT = 10,
    HEADER_SIZE_AT = 14,
    WIDTH_AT = 18,
    HEIGHT_AT = 22,
    COMPRESSION_AT = 30,
    OLDEST_HEADER_SIZE = 12, /* which has no compression field */
    NEWEST_HEADER_SIZE = 124,
    UNCOMPRESSED = 0,
    RUNS_OF_BYTES = 1,
    RUNS_OF_NIBBLES = 2,
    BIT_FIELDS = 3,
    MOST_PIXELS_PER_BYTE = 8,
    MOST_PIXELS_PER_BYTE_OF_RUNS = 8192 /* two bytes can skip a whole row */
};

static uint32_t field(pl_span bytes, size_t offset) {
    uint32_t value = 0;
    if (offset + sizeof value <= bytes.size) {
        memcpy(&value, bytes.start + offset, sizeof value);
    }
    return value;
}

static bool recognizes(pl_span bytes) {
    uint32_t size = field(bytes, HEADER_SIZE_AT);
    return pl_has_signature(bytes, 0, "BM") && size >= OLDEST_HEADER_SIZE &&
           size <= NEWEST_HEADER_SIZE;
}

static uint32_t compression_of(pl_span bytes) {
    bool has_field = HEADER_SIZE_AT + field(bytes, HEADER_SIZE_AT) > COMPRESSION_AT;
    return has_field ? field(bytes, COMPRESSION_AT) : UNCOMPRESSED;
}

static bool has_runs(pl_span bytes) {
    return compression_of(bytes) == RUNS_OF_BYTES || compression_of(bytes) == RUNS_OF_NIBBLES;
}

static bool read_header(pl_decoding *decoding) {
    pl_span bytes = decoding->bytes;
    if (has_runs(bytes)) {
        return pl_describe_picture(decoding, field(bytes, WIDTH_AT),
                                   (uint32_t)llabs((int32_t)field(bytes, HEIGHT_AT)));
    }
    if (compression_of(bytes) != UNCOMPRESSED && compression_of(bytes) != BIT_FIELDS) {
        return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT,
                               "this kind of BMP compression is not supported; save it as PNG");
    }
    return pl_read_header_with_stb(decoding);
}

static bool decode_runs(pl_decoding *decoding) {
    pl_span bytes = decoding->bytes;
    size_t palette_at = HEADER_SIZE_AT + field(bytes, HEADER_SIZE_AT);
    size_t codes_at = field(bytes, PIXELS_OFFSET_AT);
    if (codes_at > bytes.size) {
        return pl_refuse_as_cut_short(decoding);
    }
    if (codes_at <= palette_at) {
        return pl_refuse_image(decoding, PLINTH_ERROR_DATA, "the BMP has no palette");
    }
    pl_bmp_runs runs = {.palette = {bytes.start + palette_at, codes_at - palette_at},
                        .codes = {bytes.start + codes_at, bytes.size - codes_at},
                        .bits = compression_of(bytes) == RUNS_OF_BYTES ? 8 : 4,
                        .is_top_first = (int32_t)field(bytes, HEIGHT_AT) < 0};
    return pl_check_ratio(decoding, MOST_PIXELS_PER_BYTE_OF_RUNS) && pl_allocate_levels(decoding) &&
           pl_expand_bmp_runs(decoding, &runs);
}

static bool decode(pl_decoding *decoding) {
    if (has_runs(decoding->bytes)) {
        return decode_runs(decoding);
    }
    return pl_check_ratio(decoding, MOST_PIXELS_PER_BYTE) && pl_decode_with_stb(decoding);
}

const pl_codec pl_bmp_codec = {"bmp", recognizes, read_header, decode, NULL};
