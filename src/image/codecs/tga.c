#include "image/codecs/codecs.h"

enum {
    HAS_PALETTE_AT = 1,
    TYPE_AT = 2,
    WIDTH_AT = 12,
    HEIGHT_AT = 14,
    DEPTH_AT = 16,
    FLAGS_AT = 17,
    HEADER_SIZE = 18,
    RUN_LENGTH_TYPE = 8,
    RIGHT_TO_LEFT_FLAG = 0x10,
    MOST_PIXELS_PER_BYTE = 64
};

/* TGA has no signature, so its header must be plausible. */
static bool recognizes(pl_span bytes) {
    const uint8_t *header = (const uint8_t *)bytes.start;
    if (bytes.size < HEADER_SIZE) {
        return false;
    }
    int type = header[TYPE_AT] & ~RUN_LENGTH_TYPE;
    int depth = header[DEPTH_AT];
    return header[HAS_PALETTE_AT] <= 1 && type >= 1 && type <= 3 &&
           (header[WIDTH_AT] | header[WIDTH_AT + 1]) != 0 &&
           (header[HEIGHT_AT] | header[HEIGHT_AT + 1]) != 0 &&
           (depth == 8 || depth == 15 || depth == 16 || depth == 24 || depth == 32);
}

static void mirror_rows(uint32_t *pixels, size_t width, size_t height) {
    for (uint32_t *row = pixels; row < pixels + width * height; row += width) {
        for (size_t x = 0; x < width / 2; x++) {
            uint32_t left = row[x];
            row[x] = row[width - 1 - x];
            row[width - 1 - x] = left;
        }
    }
}

/* Many programs write a fourth byte of zero where they mean no alpha at all. */
static void fill_unused_alpha(uint8_t *pixels, size_t size) {
    for (size_t i = 3; i < size; i += 4) {
        if (pixels[i] != 0) {
            return;
        }
    }
    for (size_t i = 3; i < size; i += 4) {
        pixels[i] = 255;
    }
}

static bool decode(pl_decoding *decoding) {
    if (!pl_check_ratio(decoding, MOST_PIXELS_PER_BYTE) || !pl_decode_with_stb(decoding)) {
        return false;
    }
    const plinth_image_level *level = decoding->image->levels[0];
    if (decoding->bytes.start[FLAGS_AT] & RIGHT_TO_LEFT_FLAG) {
        mirror_rows((uint32_t *)level->pixels, level->width, level->height);
    }
    fill_unused_alpha(pl_level_pixels(decoding, 0), level->face_size);
    return true;
}

const pl_codec pl_tga_codec = {"tga", recognizes, pl_read_header_with_stb, decode};
