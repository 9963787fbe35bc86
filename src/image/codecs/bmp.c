#include "image/codecs/codecs.h"

enum {
    HEADER_SIZE_AT = 14,
    COMPRESSION_AT = 30,
    OLDEST_HEADER_SIZE = 12, /* which has no compression field */
    NEWEST_HEADER_SIZE = 124,
    UNCOMPRESSED = 0,
    BIT_FIELDS = 3,
    MOST_PIXELS_PER_BYTE = 8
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

static bool read_header(pl_decoding *decoding) {
    uint32_t compression = field(decoding->bytes, COMPRESSION_AT);
    if (field(decoding->bytes, HEADER_SIZE_AT) > OLDEST_HEADER_SIZE &&
        compression != UNCOMPRESSED && compression != BIT_FIELDS) {
        return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT,
                               "a compressed BMP is not supported; save it as PNG");
    }
    return pl_read_header_with_stb(decoding);
}

static bool decode(pl_decoding *decoding) {
    return pl_check_ratio(decoding, MOST_PIXELS_PER_BYTE) && pl_decode_with_stb(decoding);
}

const pl_codec pl_bmp_codec = {"bmp", recognizes, read_header, decode};
