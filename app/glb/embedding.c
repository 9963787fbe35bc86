#include "glb/embedding.h"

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

/* Row n has the CRC-32 of each byte when n zeros follow it, so eight bytes take one step. */
typedef struct crc_table {
    uint32_t rows[8][256];
} crc_table;

static void fill_crc_table(crc_table *table) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (size_t bit = 0; bit < 64; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
            table->rows[bit / 8][byte] = crc;
        }
    }
}

static uint32_t crc_of(const crc_table *table, const uint8_t *bytes, size_t size) {
    uint32_t crc = UINT32_MAX;
    for (; size >= 8; size -= 8, bytes += 8) {
        uint64_t pending = crc;
        crc = 0;
        for (size_t i = 0; i < 8; i++) {
            crc ^= table->rows[7 - i][(uint8_t)(pending >> 8 * i) ^ bytes[i]];
        }
    }
    for (size_t i = 0; i < size; i++) {
        crc = crc >> 8 ^ table->rows[0][(uint8_t)crc ^ bytes[i]];
    }
    return ~crc;
}

/* A chunk is its data's size, its name, the data, and a checksum of the last two. */
bool prepare_png(uint8_t *bytes, size_t *size) {
    enum {
        SIGNATURE_SIZE = 8,
        FRAMING_SIZE = 12
    };
    crc_table table;
    fill_crc_table(&table);
    bool has_cut = false;
    for (size_t at = SIGNATURE_SIZE; at + FRAMING_SIZE <= *size;) {
        size_t data_size = number_at(bytes + at, 4, true);
        const uint8_t *name = bytes + at + 4;
        if (data_size > *size - at - FRAMING_SIZE ||
            crc_of(&table, name, 4 + data_size) != number_at(name + 4 + data_size, 4, true)) {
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

/* Looks back for the end marker, as far as the last scan. Cameras put other data after it. */
static bool has_jpeg_ending(const uint8_t *bytes, size_t size) {
    enum {
        END_OF_IMAGE = 0xFFD9,
        START_OF_SCAN = 0xFFDA
    };
    int marker = 0;
    for (; size >= 2 && marker != END_OF_IMAGE && marker != START_OF_SCAN; size--) {
        marker = bytes[size - 2] << 8 | bytes[size - 1];
    }
    return marker == END_OF_IMAGE;
}

/* Browsers decode neither arithmetic coding nor lossless frames, and differ on CMYK. */
bool prepare_jpeg(uint8_t *bytes, size_t *size) {
    enum {
        BASELINE_FRAME = 0xC0,
        PROGRESSIVE_FRAME = 0xC2,
        START_OF_SCAN = 0xDA,
        EXIF_SEGMENT = 0xE1,
        FILL = 0xFF,
        COMPONENT_COUNT_AT = 9,
        EXIF_AT = 10
    };
    bool has_cut = false;
    bool has_frame = false;
    for (size_t at = 2; at + COMPONENT_COUNT_AT < *size && bytes[at] == FILL;) {
        uint8_t marker = bytes[at + 1];
        if (marker == START_OF_SCAN) {
            return has_frame && has_jpeg_ending(bytes, *size);
        }
        has_frame |= marker >= BASELINE_FRAME && marker <= PROGRESSIVE_FRAME &&
                     bytes[at + COMPONENT_COUNT_AT] <= 3;
        size_t length = marker == FILL ? 1 : 2 + number_at(bytes + at + 2, 2, true);
        bool is_exif = marker == EXIF_SEGMENT && length > EXIF_AT && length <= *size - at &&
                       memcmp(bytes + at + 4, "Exif", 4) == 0;
        if (!is_exif || !turns_picture(bytes + at + EXIF_AT, length - EXIF_AT)) {
            at += length;
        } else if (has_cut) {
            return false;
        } else {
            cut_out(bytes, size, at, length);
            has_cut = true;
        }
    }
    return false;
}
