/* Checks the framing of a PNG or JPEG file, and cuts out EXIF data that would turn it. */
#include "write/images/embedding.h"

#include "base/inflate.h"
#include "image/codecs/jpeg_segments.h"

#include <string.h>

static uint32_t number_at(const uint8_t *bytes, size_t size, bool is_big_endian) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | bytes[is_big_endian ? i : size - 1 - i];
    }
    return value;
}

static void cut_out(uint8_t *bytes, size_t *size, size_t at, size_t count) {
    *size -= count;
    memmove(bytes + at, bytes + at + count, *size - at);
}

/* EXIF data is a TIFF header, which points to a counted list of tags. */
static bool turns_picture(const uint8_t *exif, size_t size) {
    enum {
        HEADER_SIZE = 8,
        TAG_SIZE = 12,
        VALUE_AT = 8,
        ORIENTATION = 0x112,
        UPRIGHT = 1
    };
    bool is_big_endian = size > 0 && exif[0] == 'M';
    size_t at = size >= HEADER_SIZE ? number_at(exif + 4, 4, is_big_endian) : size;
    size_t count = at < size && size - at >= 2 ? number_at(exif + at, 2, is_big_endian) : 0;
    for (at += 2; count > 0 && size - at >= TAG_SIZE; count--, at += TAG_SIZE) {
        if (number_at(exif + at, 2, is_big_endian) == ORIENTATION) {
            return number_at(exif + at + VALUE_AT, 2, is_big_endian) != UPRIGHT;
        }
    }
    return false;
}

/* ---- PNG ----------------------------------------------------------------------------------- */

/* A chunk is its data's size, its name, the data, and a checksum of the last two. */
bool pl_prepare_png(uint8_t *bytes, size_t *size) {
    enum {
        SIGNATURE_SIZE = 8,
        FRAMING_SIZE = 12
    };
    bool has_cut = false;
    for (size_t at = SIGNATURE_SIZE; at + FRAMING_SIZE <= *size;) {
        size_t data_size = number_at(bytes + at, 4, true);
        const uint8_t *name = bytes + at + 4;
        if (data_size > *size - at - FRAMING_SIZE ||
            pl_crc32(name, 4 + data_size) != number_at(name + 4 + data_size, 4, true)) {
            return false;
        }
        if (memcmp(name, "IEND", 4) == 0) {
            return at + FRAMING_SIZE == *size;
        }
        if (memcmp(name, "eXIf", 4) != 0 || !turns_picture(name + 4, data_size)) {
            at += FRAMING_SIZE + data_size;
        } else if (has_cut) {
            return false;
        } else {
            cut_out(bytes, size, at, FRAMING_SIZE + data_size);
            has_cut = true;
        }
    }
    return false;
}

/* ---- JPEG ---------------------------------------------------------------------------------- */

/* Browsers decode neither arithmetic coding nor lossless frames, and differ on CMYK. Some stumble
 * on bytes between the segments of the header. */
bool pl_prepare_jpeg(uint8_t *bytes, size_t *size) {
    enum {
        BASELINE_FRAME = 0xC0,
        PROGRESSIVE_FRAME = 0xC2,
        START_OF_SCAN = 0xDA,
        EXIF_SEGMENT = 0xE1,
        PREFIX_SIZE = 4,
        COMPONENT_COUNT_AT = 5,
        EXIF_AT = 6
    };
    bool has_frame = false, has_scan = false;
    pl_jpeg_segment segment = {0}, turning = {0};
    pl_span rest = {(const char *)bytes + 2, *size - 2};
    while (segment.marker != PL_JPEG_END) {
        if ((!has_scan && (rest.size == 0 || (uint8_t)*rest.start != 0xFF)) ||
            !pl_take_jpeg_segment(&rest, &segment)) {
            return false;
        }
        has_scan |= segment.marker == START_OF_SCAN;
        has_frame |= segment.marker >= BASELINE_FRAME && segment.marker <= PROGRESSIVE_FRAME &&
                     segment.size > COMPONENT_COUNT_AT && segment.body[COMPONENT_COUNT_AT] <= 3;
        if (segment.marker == EXIF_SEGMENT && segment.size > EXIF_AT &&
            memcmp(segment.body, "Exif", 4) == 0 &&
            turns_picture(segment.body + EXIF_AT, segment.size - EXIF_AT)) {
            if (turning.body) {
                return false;
            }
            turning = segment;
        }
    }
    if (turning.body) {
        cut_out(bytes, size, (size_t)(turning.body - PREFIX_SIZE - bytes),
                PREFIX_SIZE + turning.size);
    }
    return has_frame && has_scan;
}
