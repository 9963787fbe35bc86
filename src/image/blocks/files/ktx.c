/* KTX 1: the arguments of glTexImage in either byte order, and then each level after its size. */
#include "image/blocks/codecs.h"
#include "image/blocks/files/ktx_keys.h"

#include <stdio.h>

static const char signature[] = "\xabKTX 11\xbb\r\n\x1a\n";

/* The header's words, after the signature. */
enum {
    ENDIANNESS,
    TYPE,
    TYPE_SIZE,
    FORMAT,
    INTERNAL_FORMAT,
    BASE_FORMAT,
    WIDTH,
    HEIGHT,
    DEPTH,
    LAYER_COUNT,
    FACE_COUNT,
    LEVEL_COUNT,
    KEYS_SIZE,
    WORD_COUNT
};

#define SIGNATURE_SIZE (sizeof signature - 1)
#define HEADER_SIZE (SIGNATURE_SIZE + WORD_COUNT * sizeof(uint32_t))

typedef struct gl_type {
    plinth_pixel_format format;
    uint16_t code;
    uint8_t word_size;
    uint8_t bits[4]; /* of each channel */
    bool is_packed;  /* in one word */
    bool highest_first, is_signed;
} gl_type;

static const gl_type *find_type(uint32_t code) {
    static const gl_type types[] = {
        {PLINTH_PIXELS_RGBA8, 0x1400, 1, {8, 8, 8, 8}, .is_signed = true},
        {PLINTH_PIXELS_RGBA8, 0x1401, 1, .bits = {8, 8, 8, 8}},
        {PLINTH_PIXELS_RGBA8, 0x1402, 2, {16, 16, 16, 16}, .is_signed = true},
        {PLINTH_PIXELS_RGBA8, 0x1403, 2, .bits = {16, 16, 16, 16}},
        {PLINTH_PIXELS_RGBA32F, 0x1406, 4, .bits = {32, 32, 32, 32}},
        {PLINTH_PIXELS_RGBA16F, 0x140b, 2, .bits = {16, 16, 16, 16}},
        {PLINTH_PIXELS_RGBA16F, 0x8d61, 2, .bits = {16, 16, 16, 16}},
        {PLINTH_PIXELS_RGBA8, 0x8033, 2, {4, 4, 4, 4}, true, .highest_first = true},
        {PLINTH_PIXELS_RGBA8, 0x8034, 2, {5, 5, 5, 1}, true, .highest_first = true},
        {PLINTH_PIXELS_RGBA8, 0x8035, 4, {8, 8, 8, 8}, true, .highest_first = true},
        {PLINTH_PIXELS_RGBA8, 0x8363, 2, {5, 6, 5}, true, .highest_first = true},
        {PLINTH_PIXELS_RGBA8, 0x8364, 2, {5, 6, 5}, .is_packed = true},
        {PLINTH_PIXELS_RGBA8, 0x8365, 2, {4, 4, 4, 4}, .is_packed = true},
        {PLINTH_PIXELS_RGBA8, 0x8366, 2, {5, 5, 5, 1}, .is_packed = true},
        {PLINTH_PIXELS_RGBA8, 0x8367, 4, {8, 8, 8, 8}, .is_packed = true},
        {PLINTH_PIXELS_RGBA8, 0x8368, 4, {10, 10, 10, 2}, .is_packed = true},
        {PLINTH_PIXELS_RGBA16F, 0x8c3b, 4, {11, 11, 10}, .is_packed = true},
    };
    for (size_t i = 0; i < PL_COUNT_OF(types); i++) {
        if (types[i].code == code) {
            return &types[i];
        }
    }
    return NULL;
}

static const char *channels_of(uint32_t format) {
    switch (format) {
    case 0x1903:
    case 0x1909: return "l";
    case 0x1906: return "a";
    case 0x190a: return "la";
    case 0x8227: return "rg";
    case 0x1907:
    case 0x8c40: return "rgb";
    case 0x1908:
    case 0x8c42: return "rgba";
    case 0x80e0: return "bgr";
    case 0x80e1: return "bgra";
    default: return "";
    }
}

static void read_texel_format(const uint32_t *header, bool big_endian, pl_container *container) {
    const gl_type *type = find_type(header[TYPE]);
    const char *channels = channels_of(header[FORMAT]);
    size_t count = strlen(channels);
    if (!type || count == 0 || (type->is_packed && count != (type->bits[3] ? 4 : 3))) {
        return;
    }
    char layout[20];
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size_t c = type->highest_first ? count - 1 - i : i;
        size += (size_t)snprintf(layout + size, 5, "%c%d", channels[c], type->bits[c]);
    }
    uint32_t internal = header[INTERNAL_FORMAT];
    container->storage = pl_texel_storage(type->format, layout);
    container->storage.is_signed = type->is_signed;
    container->storage.srgb =
        (internal >= 0x8c40 && internal <= 0x8c47) || internal == 0x8fbd || internal == 0x8fbe;
    container->swap_size = big_endian && type->word_size > 1 ? type->word_size : 0;
}

/* A level's stated size is that of one face in a lone cube, and otherwise of all. Rows should be
 * padded to four bytes. Tools get both wrong, and the stated size shows how. */
static bool place_levels(pl_decoding *decoding, pl_container *container, uint64_t at,
                         bool big_endian) {
    for (uint32_t i = 0; i < container->level_count; i++) {
        if (!pl_holds(decoding->bytes, at, 4)) {
            return pl_refuse_as_cut_short(decoding);
        }
        uint64_t size = pl_ktx_word(decoding->bytes.start + at, big_endian);
        pl_stored_level tight = pl_measure_level(container, i, 1);
        pl_stored_level level = pl_measure_level(container, i, 4);
        if (size == tight.face_stride || size == pl_times_faces(container, tight.face_stride)) {
            level = tight;
        }
        if (size == level.face_stride && pl_times_faces(container, 1) > 1) {
            level.face_stride = pl_round_up(size, 4);
            size = pl_times_faces(container, level.face_stride);
        }
        if (size < pl_times_faces(container, level.face_stride)) {
            return pl_refuse_image(decoding, PLINTH_ERROR_DATA,
                                   "level %u has too few bytes for its size", (unsigned)i);
        }
        level.offset = at + 4;
        if (!pl_holds(decoding->bytes, level.offset, size)) {
            return pl_refuse_as_cut_short(decoding);
        }
        container->levels[i] = level;
        at = level.offset + pl_round_up(size, 4);
    }
    return true;
}

static bool parse(pl_decoding *decoding, pl_container *container) {
    pl_span bytes = decoding->bytes;
    if (bytes.size < HEADER_SIZE) {
        return pl_refuse_as_cut_short(decoding);
    }
    bool big_endian = bytes.start[SIGNATURE_SIZE] == 4;
    uint32_t header[WORD_COUNT];
    for (size_t i = 0; i < WORD_COUNT; i++) {
        header[i] = pl_ktx_word(bytes.start + SIGNATURE_SIZE + 4 * i, big_endian);
    }
    *container = (pl_container){.width = header[WIDTH],
                                .height = header[HEIGHT],
                                .layer_count = header[LAYER_COUNT],
                                .face_count = header[FACE_COUNT],
                                .level_count = header[LEVEL_COUNT],
                                .storage = pl_find_storage(PL_API_OPENGL, header[INTERNAL_FORMAT])};
    if (!pl_settle_shape(decoding, container)) {
        return false;
    }
    if (container->storage.format == PLINTH_PIXELS_UNKNOWN) {
        read_texel_format(header, big_endian, container);
    }
    if (container->storage.format == PLINTH_PIXELS_UNKNOWN) {
        return pl_note_unsupported(container, "OpenGL format 0x%04X is not supported",
                                   (unsigned)header[INTERNAL_FORMAT]);
    }
    if (header[DEPTH] > 1) {
        return pl_note_unsupported(container, "volume textures are not supported");
    }
    if (!pl_holds(bytes, HEADER_SIZE, header[KEYS_SIZE])) {
        return pl_refuse_as_cut_short(decoding);
    }
    pl_span keys = {bytes.start + HEADER_SIZE, header[KEYS_SIZE]};
    pl_read_ktx_keys(keys, big_endian, container);
    return place_levels(decoding, container, HEADER_SIZE + keys.size, big_endian);
}

static bool recognizes(pl_span bytes) {
    return pl_has_signature(bytes, 0, signature);
}

static bool read_header(pl_decoding *decoding) {
    return pl_describe_container(decoding, parse);
}

static bool decode(pl_decoding *decoding) {
    return pl_decode_container(decoding, parse);
}

const pl_codec pl_ktx_codec = {"ktx", recognizes, read_header, decode, NULL};
